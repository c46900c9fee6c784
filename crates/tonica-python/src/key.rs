//! The class `tonica.Key`. Its doc comments are its docstrings.

use pyo3::{prelude::*, types::PyType};
use tonica::{PitchClass, key::means_no_key};

use crate::error::value_error;

/// One of the 24 major and minor keys.
///
/// `Key(name)` reads any notation, such as "F# minor", "Gbm", "11A" or "4m", and raises ValueError for anything
/// else. `str(key)` is "F# minor". A key equals other keys, never a string, and it can index an array of 24.
#[pyclass(module = "tonica", frozen, eq, ord, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub tonica::Key);

#[pymethods]
impl Key {
    #[new]
    fn new(name: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(key) = name.extract() {
            return Ok(key);
        }
        name.extract::<&str>()?
            .parse()
            .map(Self)
            .map_err(value_error)
    }

    /// The home note, spelled for the simpler key signature: "Db" in major, but "C#" in minor.
    #[getter]
    fn tonic(&self) -> &'static str {
        self.0.tonic_name()
    }

    /// The home note in semitones above C, from 0 to 11.
    #[getter]
    fn pitch_class(&self) -> usize {
        self.0.tonic.index()
    }

    /// "major" or "minor".
    #[getter]
    fn mode(&self) -> String {
        self.0.mode.to_string()
    }

    /// Its place in `tonica.KEYS`: 0 to 11 for C major to B major, and 12 to 23 for C minor to B minor.
    #[getter]
    fn index(&self) -> usize {
        self.0.index()
    }

    /// Its code on the Camelot wheel: "8A" for A minor.
    #[getter]
    fn camelot(&self) -> String {
        self.0.camelot()
    }

    /// Its Open Key code: "1m" for A minor.
    #[getter]
    fn open_key(&self) -> String {
        self.0.open_key()
    }

    /// The key of the other mode with the same key signature.
    #[getter]
    fn relative(&self) -> Self {
        Self(self.0.relative())
    }

    /// The key of the other mode with the same tonic.
    #[getter]
    fn parallel(&self) -> Self {
        Self(self.0.parallel())
    }

    /// The key of the same mode a fifth above.
    #[getter]
    fn dominant(&self) -> Self {
        Self(self.0.dominant())
    }

    /// The key of the same mode a fifth below.
    #[getter]
    fn subdominant(&self) -> Self {
        Self(self.0.subdominant())
    }

    /// The keys that mix smoothly with this one: itself, its relative, its dominant and its subdominant.
    #[getter]
    fn compatible(&self) -> [Self; 4] {
        self.0.compatible().map(Self)
    }

    /// The key in a notation: "standard" (A minor), "short" (Am), "camelot" (8A), "open-key" (1m) or "jams"
    /// (A:minor).
    #[pyo3(signature = (notation = "standard"))]
    fn name(&self, notation: &str) -> PyResult<String> {
        Ok(self.0.name(notation.parse().map_err(value_error)?))
    }

    /// The key of the same mode that many semitones higher, or lower if negative.
    fn transpose(&self, semitones: i64) -> Self {
        let within_octave = semitones % PitchClass::COUNT as i64;
        Self(self.0.transpose(within_octave as i32))
    }

    fn __index__(&self) -> usize {
        self.index()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Key('{}')", self.0)
    }

    fn __format__(&self, py: Python<'_>, format_spec: &str) -> PyResult<String> {
        let name = self.__str__().into_pyobject(py)?;
        name.call_method1("__format__", (format_spec,))?.extract()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.__str__(),))
    }
}

/// The key that a label names, or `None` if it says that there is none.
#[pyfunction]
pub fn parse_label(text: &str) -> PyResult<Option<Key>> {
    if means_no_key(text) {
        return Ok(None);
    }
    Ok(Some(Key(text.parse().map_err(value_error)?)))
}
