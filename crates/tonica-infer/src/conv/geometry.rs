use super::{Options, tile::WIDEST_VECTOR};

/// The sizes of one convolution.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are the sizes that the module names")]
pub struct Geometry {
    pub batch: usize,
    pub height: usize,
    pub width: usize,
    pub inputs: usize,
    pub outputs: usize,
    pub kernel_height: usize,
    pub kernel_width: usize,
    pub options: Options,
}

impl Geometry {
    /// For an input and weights of these shapes, or `None` if they do not fit each other.
    pub fn new(input: [usize; 4], weight: [usize; 4], options: Options) -> Option<Self> {
        let [batch, height, width, inputs] = input;
        let [kernel_height, kernel_width, weight_inputs, outputs] = weight;
        let is_empty = input.contains(&0) || weight.contains(&0);
        let moves = options.stride > 0 && options.dilation > 0;
        let fits = inputs == weight_inputs && kernel_width <= width;
        (fits && moves && !is_empty).then_some(Self {
            batch,
            height,
            width,
            inputs,
            outputs,
            kernel_height,
            kernel_width,
            options,
        })
    }

    /// The rows of each output image.
    pub fn output_height(&self) -> usize {
        self.height.div_ceil(self.options.stride)
    }

    /// The rows from the kernel's first to its last.
    pub fn span(&self) -> usize {
        (self.kernel_height - 1) * self.options.dilation + 1
    }

    /// Rows of padding above, which place the kernel around the rows that one stride covers.
    pub fn top(&self) -> usize {
        let spare = self.span().saturating_sub(self.options.stride);
        match self.options.ahead {
            Some(ahead) => spare.saturating_sub(ahead * self.options.dilation),
            None => spare / 2,
        }
    }

    /// Columns of padding on the left.
    pub fn left(&self) -> usize {
        (self.kernel_width - 1) / 2
    }

    /// The input row under a row of the kernel, unless that is padding.
    pub(super) fn input_row(&self, output_row: usize, kernel_row: usize) -> Option<usize> {
        (output_row * self.options.stride + kernel_row * self.options.dilation)
            .checked_sub(self.top())
            .filter(|&row| row < self.height)
    }

    /// The inverse of [`Self::input_row`].
    pub(super) fn output_row(&self, input_row: usize, kernel_row: usize) -> Option<usize> {
        let scaled = (input_row + self.top()).checked_sub(kernel_row * self.options.dilation)?;
        let row = scaled / self.options.stride;
        (row * self.options.stride == scaled && row < self.output_height()).then_some(row)
    }

    pub(super) fn image_len(&self) -> usize {
        self.height * self.width * self.inputs
    }

    pub(super) fn output_image_len(&self) -> usize {
        self.output_height() * self.width * self.outputs
    }
}

/// A number of channels, rounded up to whole vectors.
pub(super) fn lanes(channels: usize) -> usize {
    channels.next_multiple_of(WIDEST_VECTOR)
}
