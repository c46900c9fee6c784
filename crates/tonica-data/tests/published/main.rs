//! Published datasets and timed sheets, on small trees in their layouts.

mod audio;
mod damage;
mod kinds;
mod paths;
mod timed_sheets;
mod tree;
