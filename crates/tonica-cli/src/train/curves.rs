//! The learning curves, as a table and as a drawing.

use std::io::{self, Write};

use tonica::train::CurvePoint;

use crate::draw::svg::{self, COLOURS, Panel, round_ticks};

const TRAINING: &str = COLOURS[0];
const VALIDATION: &str = COLOURS[5];

pub fn write_csv(out: &mut impl Write, curve: &[CurvePoint]) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    curve.iter().try_for_each(|point| table.serialize(point))?;
    table.flush()
}

/// The stages follow each other along the axis, each with lines of its own.
pub fn write_svg(out: &mut impl Write, curve: &[CurvePoint]) -> io::Result<()> {
    let stages = || curve.chunk_by(|a, b| a.stage == b.stage);
    let steps_of = |stage: &[CurvePoint]| stage.last().map_or(0.0, |point| point.step as f64);
    let steps = stages().map(steps_of).sum::<f64>();
    let losses = curve
        .iter()
        .flat_map(|point| [point.training_loss, point.validation_loss]);
    let top = 1.05 * f64::from(losses.filter(|loss| loss.is_finite()).fold(0.01, f32::max));

    let loss = Panel::new(None, 240.0, 0.0..steps, 0.0..top);
    let score = Panel::new(Some(&loss), 240.0, 0.0..steps, 0.0..100.0);
    svg::page(out, &score, |out| {
        loss.axes(out, "Loss", "Step", &round_ticks(top, 6.0))?;
        loss.legend(
            out,
            &[
                ("training".into(), TRAINING),
                ("validation".into(), VALIDATION),
            ],
        )?;
        score.axes(
            out,
            "MIREX score on the validation split",
            "Step",
            &round_ticks(100.0, 5.0),
        )?;
        let mut earlier = 0.0;
        for stage in stages() {
            let points = |value: fn(&CurvePoint) -> f32| -> Vec<_> {
                stage
                    .iter()
                    .map(|point| (earlier + point.step as f64, value(point).into()))
                    .collect()
            };
            loss.line(out, &points(|point| point.training_loss), TRAINING)?;
            loss.line(out, &points(|point| point.validation_loss), VALIDATION)?;
            score.line(out, &points(|point| point.validation_score), VALIDATION)?;
            earlier += steps_of(stage);
        }
        Ok(())
    })
}
