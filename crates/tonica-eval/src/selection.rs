use tonica_data::{Dataset, Example, Split};

/// The examples of a dataset that are evaluated. A `&Dataset` converts to all of its examples.
#[derive(Debug, Clone, Copy)]
pub struct Selection<'a> {
    pub(crate) dataset: &'a Dataset,
    split: Option<Split>,
}

impl<'a> Selection<'a> {
    /// The examples of one split, or all of them for `None`.
    pub fn new(dataset: &'a Dataset, split: Option<Split>) -> Self {
        Self { dataset, split }
    }

    /// The examples, in the dataset's order.
    pub fn examples(self) -> impl Iterator<Item = &'a Example> {
        let all = self.dataset.examples.iter();
        all.filter(move |example| self.includes(example))
    }

    pub(crate) fn includes(self, example: &Example) -> bool {
        self.split.is_none() || example.split == self.split
    }
}

impl<'a> From<&'a Dataset> for Selection<'a> {
    fn from(dataset: &'a Dataset) -> Self {
        Self::new(dataset, None)
    }
}
