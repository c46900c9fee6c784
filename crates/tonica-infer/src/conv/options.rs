use super::Activation;

/// What lies beyond the left and right edges of an image. Above and below it there are always zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    /// Nothing.
    Zeros,
    /// The other edge, as with pitch classes.
    Circular,
}

/// How a convolution slides, and what follows it.
#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// Along the height. The output has `ceil(height / stride)` rows, and the input's width.
    pub stride: usize,
    /// The rows from one of the kernel's rows to the next.
    pub dilation: usize,
    /// How many of the kernel's rows lie below those that one stride covers. Without it, the kernel is centred.
    pub ahead: Option<usize>,
    /// What lies left and right of the image.
    pub edges: Edges,
    /// What is applied to the sums.
    pub activation: Activation,
}

impl Options {
    /// A centred kernel without gaps.
    pub const fn new(stride: usize, edges: Edges, activation: Activation) -> Self {
        Self {
            stride,
            dilation: 1,
            ahead: None,
            edges,
            activation,
        }
    }
}
