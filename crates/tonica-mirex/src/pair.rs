use tonica_key::Key;

/// Which fifths earn half a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Fifths {
    /// Above and below the reference, as in MIREX since 2017.
    #[default]
    Both,
    /// Only above the reference, as in mir_eval.
    Above,
}

/// How an estimate stands to its reference: right, or one kind of error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    /// The same key, or no key for keyless material.
    Correct,
    /// The same mode, a fifth above.
    FifthAbove,
    /// The same mode, a fifth below.
    FifthBelow,
    /// The other mode with the same key signature.
    Relative,
    /// The other mode with the same tonic.
    Parallel,
    /// Any other key, or a key for keyless material.
    Other,
    /// No key, for a piece that has one.
    NoKey,
}

impl Relation {
    /// Every relation, from the most credit to the least.
    pub const ALL: [Relation; 7] = [
        Self::Correct,
        Self::FifthAbove,
        Self::FifthBelow,
        Self::Relative,
        Self::Parallel,
        Self::Other,
        Self::NoKey,
    ];

    /// Its MIREX credit, 0 to 1.
    pub const fn score(self, fifths: Fifths) -> f64 {
        match (self, fifths) {
            (Self::Correct, _) => 1.0,
            (Self::FifthAbove, _) | (Self::FifthBelow, Fifths::Both) => 0.5,
            (Self::Relative, _) => 0.3,
            (Self::Parallel, _) => 0.2,
            (Self::FifthBelow, Fifths::Above) | (Self::Other | Self::NoKey, _) => 0.0,
        }
    }

    /// Its name in reports, such as `fifth_above`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::FifthAbove => "fifth_above",
            Self::FifthBelow => "fifth_below",
            Self::Relative => "relative",
            Self::Parallel => "parallel",
            Self::Other => "other",
            Self::NoKey => "no_key",
        }
    }
}

/// The true key of one piece and a system's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    /// The true key, or `None` for keyless material.
    pub reference: Option<Key>,
    /// The answer, or `None` if the system said "no key".
    pub estimate: Option<Key>,
}

impl Pair {
    /// A pair in which both sides name a key.
    pub const fn new(reference: Key, estimate: Key) -> Self {
        Self {
            reference: Some(reference),
            estimate: Some(estimate),
        }
    }

    /// How the estimate stands to the reference.
    pub fn relation(self) -> Relation {
        match (self.reference, self.estimate) {
            (reference, estimate) if reference == estimate => Relation::Correct,
            (_, None) => Relation::NoKey,
            (Some(reference), Some(estimate)) if estimate == reference.dominant() => {
                Relation::FifthAbove
            }
            (Some(reference), Some(estimate)) if estimate == reference.subdominant() => {
                Relation::FifthBelow
            }
            (Some(reference), Some(estimate)) if estimate == reference.relative() => {
                Relation::Relative
            }
            (Some(reference), Some(estimate)) if estimate == reference.parallel() => {
                Relation::Parallel
            }
            _ => Relation::Other,
        }
    }

    /// The MIREX weighted score, 0 to 1.
    pub fn score(self, fifths: Fifths) -> f64 {
        self.relation().score(fifths)
    }
}
