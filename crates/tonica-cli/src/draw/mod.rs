//! Drawings, as SVG.

pub mod bars;
pub mod confusion;
pub mod heat;
pub mod svg;
