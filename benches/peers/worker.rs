//! The Rust side of `compare.py`: `tonica-peers SAMPLES.f32 RATE JOB ARGUMENT` prepares a job, then runs
//! it once for each line on stdin and answers with the seconds that it took.

use std::{error::Error, hint::black_box, time::Instant};

use tonica::{
    Detector,
    dsp::{Cqt, CqtParams, Hop},
};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, rate, job, argument] = &arguments[..] else { return Err("expected four arguments".into()) };
    let samples: Vec<f32> =
        std::fs::read(path)?.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect();
    let rate: u32 = rate.parse()?;
    let paper = CqtParams::paper();

    match job.as_str() {
        "tonica-cqt" => {
            let cqt = Cqt::new(paper.to_builder().hop(Hop::Samples(argument.parse()?)).build()?, rate)?;
            serve(|| Ok(cqt.process(&samples)))
        }
        "cqt-rs" => {
            let (lowest, highest) =
                (paper.frequency(0) as f32, paper.frequency(paper.bins() - 1) as f32 + 1.0);
            let cqt =
                cqt_rs::Cqt::new(cqt_rs::CqtParams::new(rate, lowest, highest, paper.bins_per_octave())?);
            let (hop, mut workspace) = (argument.parse()?, cqt.workspace());
            assert_eq!(cqt.process(&samples, hop)?.ncols(), paper.bins());
            serve(|| Ok(cqt.process_with(&mut workspace, &samples, hop)?))
        }
        "tonica-key" => {
            let detector = Detector::load(argument)?;
            serve(|| Ok(detector.detect(&samples, rate)?))
        }
        _ => Err(format!("unknown job {job}").into()),
    }
}

fn serve<T>(mut job: impl FnMut() -> Result<T, Box<dyn Error>>) -> Result<(), Box<dyn Error>> {
    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        black_box(job()?);
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
