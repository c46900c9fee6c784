//! Detection keeps next to nothing of the audio that it has heard. This has a process to itself.
#![cfg(target_os = "linux")]

use tonica::Detector;

fn peak_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

#[test]
fn memory_does_not_grow_with_the_length_of_the_audio() {
    let minute: Vec<f32> = (0..60 * 8_000)
        .map(|n| (n % 50) as f32 / 50.0 - (n % 75) as f32 / 75.0)
        .collect();
    let detector = Detector::new().unwrap();
    let mut stream = detector.stream(8_000).unwrap();
    let mut peak_after = |minutes| {
        (0..minutes).for_each(|_| stream.push(&minute).unwrap());
        peak_kib()
    };
    // An hour of frames would be 18,000 KiB.
    let (early, late) = (peak_after(5), peak_after(60));
    assert!(late < early + 1_000, "{early} KiB grew to {late} KiB");
}
