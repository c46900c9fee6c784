use fearless_simd::{Level, Simd, dispatch};

use super::{
    Activation,
    geometry::{Geometry, lanes},
    padded::{PaddedImage, with_channels},
    tile::{Product, TALLEST_TILE},
};

/// The output images. The slices must have the lengths that `geometry` gives them.
pub fn forward(geometry: &Geometry, input: &[f32], weight: &[f32], bias: &[f32]) -> Vec<f32> {
    dispatch!(Level::new(), simd => forward_with(simd, geometry, input, weight, bias))
}

#[inline(always)]
fn forward_with<S: Simd>(
    simd: S,
    geometry: &Geometry,
    input: &[f32],
    weight: &[f32],
    bias: &[f32],
) -> Vec<f32> {
    let weight = with_channels(weight, geometry.outputs, lanes(geometry.outputs));
    let mut image = PaddedImage::new(geometry, geometry.height, geometry.inputs, geometry.left());
    let mut correlation = Correlation::new(geometry, &weight, bias, geometry.options.activation);
    let mut output = Vec::with_capacity(geometry.batch * geometry.output_image_len());
    for source in input.chunks_exact(geometry.image_len()) {
        image.fill(source);
        let rows = geometry.output_height();
        correlation.run(
            simd,
            &image,
            rows,
            |row, kernel_row| geometry.input_row(row, kernel_row),
            &mut output,
        );
    }
    output
}

/// Slides a kernel over padded images. The input's gradient is this too, with the kernel turned round.
pub(super) struct Correlation<'a> {
    /// Of shape `(kernel height, kernel width, the image's channels, lanes(channels))`.
    weight: &'a [f32],
    kernel_height: usize,
    width: usize,
    channels: usize,
    activation: Activation,
    bias_row: Vec<f32>,
    sums: Vec<f32>,
}

impl<'a> Correlation<'a> {
    pub fn new(
        geometry: &Geometry,
        weight: &'a [f32],
        bias: &[f32],
        activation: Activation,
    ) -> Self {
        let Geometry {
            kernel_height,
            width,
            ..
        } = *geometry;
        let channels = bias.len();
        let bias_row = with_channels(bias, channels, lanes(channels))
            .repeat(width.next_multiple_of(TALLEST_TILE));
        Self {
            weight,
            kernel_height,
            width,
            channels,
            activation,
            sums: bias_row.clone(),
            bias_row,
        }
    }

    /// Appends `rows` rows to `output`. `source_row` gives the image's row for a row and a kernel row.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        image: &PaddedImage,
        rows: usize,
        source_row: impl Fn(usize, usize) -> Option<usize>,
        output: &mut Vec<f32>,
    ) {
        let lanes = lanes(self.channels);
        let kernel_row_len = self.weight.len() / self.kernel_height;
        let product = Product {
            depth: kernel_row_len / lanes,
            lanes,
            used: self.channels,
            step: image.channels,
        };
        let mut terms = Vec::with_capacity(self.kernel_height);
        for row in 0..rows {
            terms.clear();
            for (kernel_row, weights) in self.weight.chunks_exact(kernel_row_len).enumerate() {
                terms
                    .extend(source_row(row, kernel_row).map(|source| (image.row(source), weights)));
            }
            self.sums.copy_from_slice(&self.bias_row);
            product.add_to::<S, false>(simd, &terms, &mut self.sums);
            self.activation.apply(&mut self.sums);
            output.extend_from_slice(&with_channels(
                &self.sums[..self.width * lanes],
                lanes,
                self.channels,
            ));
        }
    }
}
