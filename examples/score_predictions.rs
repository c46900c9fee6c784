//! Scores one system's answers against labels: `score_predictions LABELS.csv PREDICTIONS.csv`.

use tonica::{
    data::{Dataset, Predictions},
    mirex::{Pair, Relation, Scorer},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [labels, predictions] = &arguments[..] else {
        return Err("usage: score_predictions LABELS.csv PREDICTIONS.csv".into());
    };
    let dataset = Dataset::open(labels)?;
    let predictions = Predictions::from_csv(predictions)?;

    let mut pairs = Vec::new();
    for (example, prediction) in dataset.examples.iter().zip(predictions.match_to(&dataset)?) {
        let prediction =
            prediction.ok_or_else(|| format!("there is no prediction for {}", example.file))?;
        pairs.push(Pair {
            reference: example.key,
            estimate: prediction.key,
        });
    }

    let summary = Scorer::default().summarize(&pairs)?;
    let score = summary.score;
    let low = summary.interval.low;
    let high = summary.interval.high;
    println!(
        "MIREX score {score:.3} (95% interval {low:.3} to {high:.3}) on {} files",
        summary.count
    );
    for kind in Relation::ALL {
        println!("{:12} {}", kind.name(), summary.confusion.count_of(kind));
    }
    Ok(())
}
