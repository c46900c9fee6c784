use fearless_simd::{Level, Simd, dispatch};

use super::{
    Activation,
    forward::Correlation,
    geometry::{Geometry, lanes},
    padded::{PaddedImage, with_channels},
    tile::{Product, TALLEST_TILE},
};

/// The values of a forward pass, and the gradient of its output.
#[derive(Debug)]
#[allow(missing_docs, reason = "they are the values that `forward` names")]
pub struct Pass<'a> {
    pub input: &'a [f32],
    pub weight: &'a [f32],
    pub output: &'a [f32],
    pub output_gradient: &'a [f32],
    /// False for the first layer, whose input is data.
    pub needs_input_gradient: bool,
}

/// The gradients of what went into a forward pass, in the same shapes.
#[derive(Debug)]
#[allow(missing_docs, reason = "they are the values that `forward` names")]
pub struct Gradients {
    pub input: Option<Vec<f32>>,
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

/// The gradients of a pass. Its slices must have the lengths that `geometry` gives them.
pub fn backward(geometry: &Geometry, pass: &Pass) -> Gradients {
    dispatch!(Level::new(), simd => backward_with(simd, geometry, pass))
}

#[inline(always)]
fn backward_with<S: Simd>(simd: S, geometry: &Geometry, pass: &Pass) -> Gradients {
    let Geometry {
        height,
        width,
        inputs,
        outputs,
        kernel_height,
        kernel_width,
        ..
    } = *geometry;
    let lanes = lanes(outputs);
    let output_height = geometry.output_height();
    let mut image = PaddedImage::new(geometry, height, inputs, geometry.left());
    let mut errors = PaddedImage::new(
        geometry,
        output_height,
        lanes,
        kernel_width - 1 - geometry.left(),
    );
    let turned = turned_round(geometry, pass.weight);
    let mut to_input = Correlation::new(geometry, &turned, &vec![0.0; inputs], Activation::Linear);

    let kernel_row_len = (kernel_width * inputs).next_multiple_of(TALLEST_TILE) * lanes;
    let mut weight = vec![0.0; kernel_height * kernel_row_len];
    let mut bias_row = vec![0.0; width * outputs];
    let mut input = pass
        .needs_input_gradient
        .then(|| Vec::with_capacity(pass.input.len()));
    let mut unactivated = vec![0.0; geometry.output_image_len()];

    for (index, source) in pass.input.chunks_exact(geometry.image_len()).enumerate() {
        let [output, gradient] =
            [pass.output, pass.output_gradient].map(|all| &all[index * unactivated.len()..]);
        geometry
            .options
            .activation
            .undo(&mut unactivated, output, gradient);
        for row in unactivated.chunks_exact(bias_row.len()) {
            bias_row
                .iter_mut()
                .zip(row)
                .for_each(|(sum, gradient)| *sum += gradient);
        }

        image.fill(source);
        errors.fill(&with_channels(&unactivated, outputs, lanes));
        for (kernel_row, sums) in weight.chunks_exact_mut(kernel_row_len).enumerate() {
            let terms: Vec<_> = (0..output_height)
                .filter_map(|row| {
                    Some((
                        image.row(geometry.input_row(row, kernel_row)?),
                        errors.unpadded_row(row),
                    ))
                })
                .collect();
            Product {
                depth: width,
                lanes,
                used: outputs,
                step: inputs,
            }
            .add_to::<S, true>(simd, &terms, sums);
        }
        if let Some(input) = &mut input {
            to_input.run(
                simd,
                &errors,
                height,
                |row, kernel_row| geometry.output_row(row, kernel_row),
                input,
            );
        }
    }

    let weight = with_channels(&weight, kernel_row_len, kernel_width * inputs * lanes);
    Gradients {
        input,
        weight: with_channels(&weight, lanes, outputs).into_owned(),
        bias: (0..outputs)
            .map(|channel| bias_row[channel..].iter().step_by(outputs).sum())
            .collect(),
    }
}

/// The kernel mirrored left to right, with its input and output channels swapped and rounded up to lanes.
fn turned_round(geometry: &Geometry, weight: &[f32]) -> Vec<f32> {
    let Geometry {
        inputs,
        outputs,
        kernel_height,
        kernel_width,
        ..
    } = *geometry;
    let tap_len = lanes(outputs) * lanes(inputs);
    let mut turned = vec![0.0; kernel_height * kernel_width * tap_len];
    for (tap, source) in weight.chunks_exact(inputs * outputs).enumerate() {
        let mirrored = tap / kernel_width * kernel_width + (kernel_width - 1 - tap % kernel_width);
        let target = turned[mirrored * tap_len..][..tap_len].chunks_exact_mut(lanes(inputs));
        for (output, row) in target.take(outputs).enumerate() {
            row.iter_mut()
                .zip(source[output..].iter().step_by(outputs))
                .for_each(|(slot, &value)| *slot = value);
        }
    }
    turned
}
