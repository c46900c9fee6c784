/// A trained model that is part of this crate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Builtin {
    /// The default, and the most accurate.
    #[default]
    Equivariant,
    /// OM3 of Owers and McLeod (2018).
    Logistic,
    /// Their OM2.
    Cnn,
    /// Their OM1.
    CnnGru,
    /// A compact form of the transformer of Wang, Wu, Wang and Chen.
    Transformer,
}

impl Builtin {
    /// Every built-in model.
    pub const ALL: [Self; 5] = [
        Self::Equivariant,
        Self::Logistic,
        Self::Cnn,
        Self::CnnGru,
        Self::Transformer,
    ];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Equivariant => "equivariant",
            Self::Logistic => "logistic",
            Self::Cnn => "cnn",
            Self::CnnGru => "cnn-gru",
            Self::Transformer => "transformer",
        }
    }

    /// The model with this [`name`](Self::name), or with the name `om1`, `om2` or `om3`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let in_paper = [
            ("om1", Self::CnnGru),
            ("om2", Self::Cnn),
            ("om3", Self::Logistic),
        ];
        let mut names = Self::ALL
            .map(|model| (model.name(), model))
            .into_iter()
            .chain(in_paper);
        names
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, model)| model)
    }

    pub(crate) const fn file(self) -> &'static [u8] {
        match self {
            Self::Equivariant => include_bytes!("../weights/equivariant.safetensors"),
            Self::Logistic => include_bytes!("../weights/logistic.safetensors"),
            Self::Cnn => include_bytes!("../weights/cnn.safetensors"),
            Self::CnnGru => include_bytes!("../weights/cnn-gru.safetensors"),
            Self::Transformer => include_bytes!("../weights/transformer.safetensors"),
        }
    }
}
