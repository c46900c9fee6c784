use std::ops::Range;

use super::Beats;

/// Two of the slowest beats. A shorter gap is only a rest.
const LEAST_GAP_SECONDS: f64 = 3.0;
const LEAST_FALLBACK_SECONDS: f64 = 0.1;
const MOST_FIXED_CLIPS: f64 = 1e6;

impl Beats {
    /// Cuts `0..duration` into consecutive clips of `beats_per_clip` beats, in seconds.
    ///
    /// Where there is no beat for 3 s and for half of `fallback_seconds`, or none at all, the clips are
    /// `fallback_seconds` long. What would be less than half a clip joins its neighbour.
    ///
    /// A clip is at least one beat, and the fallback at least 0.1 s and a millionth of `duration`. There
    /// are no clips unless `duration` is finite and positive.
    pub fn clips(
        &self,
        beats_per_clip: usize,
        duration: f64,
        fallback_seconds: f64,
    ) -> Vec<Range<f64>> {
        if !(duration > 0.0 && duration.is_finite()) {
            return Vec::new();
        }
        let beats_per_clip = beats_per_clip.max(1);
        let half_clip = beats_per_clip.div_ceil(2);
        let fallback = fallback_seconds
            .max(LEAST_FALLBACK_SECONDS)
            .max(duration / MOST_FIXED_CLIPS);
        let gap = LEAST_GAP_SECONDS.max(fallback / 2.0);
        let fixed_cuts = |start: f64, end: f64| {
            (1..((end - start) / fallback).round() as usize)
                .map(move |clip| start + clip as f64 * fallback)
        };

        let times: Vec<f64> = self
            .times
            .iter()
            .copied()
            .filter(|it| (0.0..duration).contains(it))
            .collect();
        let mut cuts = vec![0.0];
        let mut covered = 0.0;
        for run in times
            .chunk_by(|a, b| b - a < gap)
            .filter(|run| run.len() > half_clip)
        {
            if run[0] - covered >= gap {
                cuts.extend(fixed_cuts(covered, run[0]).chain([run[0]]));
            }
            cuts.extend(
                run[..run.len() - half_clip]
                    .iter()
                    .step_by(beats_per_clip)
                    .skip(1),
            );
            covered = run[run.len() - 1];
            if duration - covered >= gap {
                cuts.push(covered);
            } else {
                covered = duration;
            }
        }
        cuts.extend(fixed_cuts(covered, duration).chain([duration]));
        cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}
