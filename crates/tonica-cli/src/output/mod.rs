//! Writing results: whole files, JSON lines and CSV rows.

mod file;
mod guard;
mod kind;

pub use tonica::library::text::{csv_text, rounded, write_csv_row, write_json_line};

pub use self::{
    file::{File, create_folder, write_file},
    guard::{Guard, check_not_inputs},
    kind::{Kind, mirex_answer},
};
