use tonica_key::Key;

/// What a model makes of a stretch of audio.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub keys: [f32; Key::COUNT],
    /// The same for steps that are evenly spread over the stretch. Their mean is `keys`.
    pub steps: Vec<[f32; Key::COUNT]>,
    /// The chance that there is a key at all, if the model tells that.
    pub tonal: Option<f32>,
    /// That chance for each of the `steps`. It is empty if the model does not tell it.
    pub tonal_steps: Vec<f32>,
}

impl Prediction {
    /// From a network's outputs for one or more steps: 24 key scores before the temperature, then, if it
    /// tells them, the log-odds that there is a key.
    pub fn from_outputs(outputs: &[impl AsRef<[f32]>], temperature: f32) -> Self {
        let outputs = || outputs.iter().map(AsRef::as_ref);
        let mut mean = vec![0.0; outputs().next().map_or(0, <[f32]>::len)];
        let count = outputs().len() as f32;
        for output in outputs() {
            for (sum, value) in mean.iter_mut().zip(output) {
                *sum += value / count;
            }
        }
        let keys = |output: &[f32]| {
            std::array::from_fn(|index| output.get(index).map_or(0.0, |score| score / temperature))
        };
        let tonal = |output: &[f32]| output.get(Key::COUNT).copied().map(chance);
        Self {
            keys: keys(&mean),
            steps: outputs().map(keys).collect(),
            tonal: tonal(&mean),
            tonal_steps: outputs().filter_map(tonal).collect(),
        }
    }
}

/// The chance, from 0 to 1, that log-odds stand for.
pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
