/// Makes [`Builtin`] from a table. Each row has a variant, its names, and the condition under which its
/// file, `weights/FIRST_NAME.safetensors`, is embedded. `all()` is a condition that always holds.
macro_rules! builtin_models {
    ($($(#[$attribute:meta])* $variant:ident: [$name:literal $(, $alias:literal)*] if $embedded:meta;)*) => {
        /// A trained model that is part of tonica.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[$attribute])* $variant,)*
        }

        impl Builtin {
            /// Every built-in model.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            const fn names(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$name $(, $alias)*],)*
                }
            }

            pub(crate) const fn file(self) -> Option<&'static [u8]> {
                match self {
                    $(
                        #[cfg($embedded)]
                        Self::$variant => Some(include_bytes!(concat!("../weights/", $name, ".safetensors"))),
                        #[cfg(not($embedded))]
                        Self::$variant => None,
                    )*
                }
            }
        }
    };
}

builtin_models! {
    /// The default, and the most accurate.
    #[default]
    Equivariant: ["equivariant"] if all();
    /// OM3 of Owers and McLeod (2018).
    Logistic: ["logistic", "om3"] if feature = "candle";
    /// Their OM2.
    Cnn: ["cnn", "om2"] if feature = "candle";
    /// Their OM1.
    CnnGru: ["cnn-gru", "om1"] if feature = "candle";
    /// A compact form of the transformer of Wang, Wu, Wang and Chen.
    Transformer: ["transformer"] if feature = "candle";
}

impl Builtin {
    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The model with this [`name`](Self::name), or with the name `om1`, `om2` or `om3`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::ALL
            .into_iter()
            .find(|model| model.names().iter().any(is_it))
    }
}
