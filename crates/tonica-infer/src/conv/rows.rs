//! A convolution over an image that arrives a row at a time. Each output row is computed once.

use fearless_simd::{Level, Simd, dispatch};

use super::{
    Geometry, Options,
    geometry::lanes,
    padded::{PaddedImage, with_channels},
    tile::{Product, TALLEST_TILE},
};

/// The weights of such a convolution, which any number of streams can share.
#[derive(Debug)]
pub(crate) struct RowKernel {
    /// Of the input as it arrives. Its height is not known.
    geometry: Geometry,
    /// The equal parts of an input row that are summed into one output row, each with weights of its own.
    parts: usize,
    residual: bool,
    /// Of shape `(kernel height, parts, kernel width, inputs, lanes(outputs))`.
    weight: Vec<f32>,
    /// The bias for each column of whole tiles, in lanes.
    bias_row: Vec<f32>,
}

impl RowKernel {
    /// Slides down rows of `width` columns. `shape` is that of `weight`, and its width is at most `width`.
    pub fn sliding(
        width: usize,
        shape: [usize; 4],
        options: Options,
        residual: bool,
        weight: &[f32],
        bias: &[f32],
    ) -> Self {
        let [kernel_height, kernel_width, inputs, outputs] = shape;
        let bias = with_channels(bias, outputs, lanes(outputs));
        Self {
            geometry: Geometry {
                batch: 1,
                height: 0,
                width,
                inputs,
                outputs,
                kernel_height,
                kernel_width,
                options,
            },
            parts: 1,
            residual,
            weight: with_channels(weight, outputs, lanes(outputs)).into_owned(),
            bias_row: bias.repeat(width.next_multiple_of(TALLEST_TILE)),
        }
    }

    /// Takes each row as an image that the kernel covers from top to bottom. The kernel has one column.
    pub fn folding(
        width: usize,
        shape: [usize; 4],
        options: Options,
        weight: &[f32],
        bias: &[f32],
    ) -> Self {
        let [parts, _, inputs, outputs] = shape;
        let each_row = Options {
            stride: 1,
            ..options
        };
        let sliding = Self::sliding(
            width / parts,
            [1, 1, inputs, outputs],
            each_row,
            false,
            weight,
            bias,
        );
        Self {
            geometry: Geometry {
                width,
                ..sliding.geometry
            },
            parts,
            ..sliding
        }
    }

    /// The input rows for each output row.
    pub fn stride(&self) -> usize {
        self.geometry.options.stride
    }

    /// How many input rows an output row waits for, past those of its own stride.
    pub fn rows_ahead(&self) -> usize {
        self.rows_kept() - self.geometry.top() - self.stride()
    }

    fn rows_kept(&self) -> usize {
        self.geometry.span().max(self.stride())
    }

    fn output_width(&self) -> usize {
        self.geometry.width / self.parts
    }
}

/// The state of one [`RowKernel`] on one image. It allocates nothing once it is made.
#[derive(Debug)]
pub(crate) struct RowStream {
    simd_level: Level,
    /// The latest input rows, in a ring.
    recent: PaddedImage,
    received: usize,
    produced: usize,
    sums: Vec<f32>,
    output: Vec<f32>,
}

impl RowStream {
    pub fn new(kernel: &RowKernel) -> Self {
        let geometry = &kernel.geometry;
        Self {
            simd_level: Level::new(),
            recent: PaddedImage::new(
                geometry,
                kernel.rows_kept(),
                geometry.inputs,
                geometry.left(),
            ),
            received: 0,
            produced: 0,
            sums: kernel.bias_row.clone(),
            output: vec![0.0; kernel.output_width() * geometry.outputs],
        }
    }

    /// Takes an input row, and gives the output row that it completes, if any.
    pub fn push(&mut self, kernel: &RowKernel, row: &[f32]) -> Option<&[f32]> {
        self.recent.set_row(self.received % kernel.rows_kept(), row);
        self.received += 1;
        let needed = (self.produced + 1) * kernel.stride() + kernel.rows_ahead();
        (self.received >= needed).then(|| self.next_row(kernel))
    }

    /// After the last input row, gives the next of the output rows that reach into the zeros beyond it.
    pub fn flush(&mut self, kernel: &RowKernel) -> Option<&[f32]> {
        (self.produced * kernel.stride() < self.received).then(|| self.next_row(kernel))
    }

    fn next_row(&mut self, kernel: &RowKernel) -> &[f32] {
        dispatch!(self.simd_level, simd => self.compute(simd, kernel));
        self.produced += 1;
        &self.output
    }

    #[inline(always)]
    fn compute<S: Simd>(&mut self, simd: S, kernel: &RowKernel) {
        let geometry = Geometry {
            height: self.received,
            ..kernel.geometry
        };
        let Geometry {
            inputs, outputs, ..
        } = geometry;
        let product = Product {
            depth: geometry.kernel_width * inputs,
            lanes: lanes(outputs),
            used: outputs,
            step: inputs,
        };
        let part_len = kernel.output_width() * inputs;

        self.sums.copy_from_slice(&kernel.bias_row);
        for (index, weights) in kernel
            .weight
            .chunks_exact(product.depth * product.lanes)
            .enumerate()
        {
            let kernel_row = index / kernel.parts;
            let part = index % kernel.parts;
            if let Some(input_row) = geometry.input_row(self.produced, kernel_row) {
                let row = self.recent.row(input_row % kernel.rows_kept());
                let term = (&row[part * part_len..], weights);
                product.add_to::<S, false>(simd, &[term], &mut self.sums);
            }
        }
        geometry.options.activation.apply(&mut self.sums);

        if outputs == product.lanes {
            let len = self.output.len();
            self.output.copy_from_slice(&self.sums[..len]);
        } else {
            let columns = self.sums.chunks_exact(product.lanes);
            for (output, sums) in self.output.chunks_exact_mut(outputs).zip(columns) {
                output.copy_from_slice(&sums[..outputs]);
            }
        }
        if kernel.residual {
            let input = self.recent.unpadded_row(self.produced % kernel.rows_kept());
            for (output, input) in self.output.iter_mut().zip(input) {
                *output += input;
            }
        }
    }
}
