//! MP4, whose key is a freeform item in the iTunes list at `moov/udta/meta/ilst`.

mod atom;
mod fragments;
mod offsets;

use std::cmp::Reverse;

use crate::Error;
use crate::fields::Role;
use crate::survey::Survey;
use crate::trailers::Trailers;
use atom::{Atom, encode};
use offsets::Layout;
pub(crate) use offsets::Shift;

const PATH: [&[u8; 4]; 3] = [b"udta", b"meta", b"ilst"];
const NAMESPACE: &[u8] = b"com.apple.iTunes";
const MAIN: &[u8] = b"initialkey";
/// The atom that marks a `meta` atom as iTunes'.
const HANDLER: &[u8] = b"\0\0\0\x21hdlr\0\0\0\0\0\0\0\0mdirappl\0\0\0\0\0\0\0\0\0";
const NO_FLAGS: &[u8] = &[0; 4];

/// Visits the atoms, and returns where they end.
pub(crate) fn walk(survey: &mut Survey, trailers: &mut Trailers) -> Result<u64, Error> {
    let top = atom::top_level(survey.reader, trailers)?;
    let moov = match top
        .iter()
        .filter(|atom| &atom.name == b"moov")
        .collect::<Vec<_>>()[..]
    {
        [moov] => moov,
        [] => {
            return Err(Error::Damaged(
                "its index is missing, as after an unfinished download or recording",
            ));
        }
        _ => return Err(Error::Damaged("it has more than one index")),
    };
    let mut tables = Vec::new();
    let growth = visit(survey, moov, Some(&PATH), &mut tables)?;
    let layout = Layout {
        top: &top,
        moov_end: moov.range.end,
        growth,
    };
    for table in tables {
        layout.chunk_table(survey, table)?;
    }
    for atom in &top {
        match &atom.name {
            b"moov" => {}
            b"moof" | b"mfra" | b"sidx" => fragments::walk(survey, atom, &layout)?,
            _ => survey.keep_range(atom.range.clone())?,
        }
    }
    Ok(top.last().map_or(0, |atom| atom.range.end))
}

/// Visits what is in `atom` and returns its growth. If the key belongs in it, `home` is the path from there.
fn visit<'a>(
    survey: &mut Survey,
    atom: &'a Atom,
    home: Option<&[&[u8; 4]]>,
    tables: &mut Vec<&'a Atom>,
) -> Result<i64, Error> {
    if let Some(handler) = atom
        .child(b"hdlr")
        .filter(|_| home.is_some() && &atom.name == b"meta")
        && survey.reader.peek(handler.body + 8)? != *b"mdir"
    {
        return Err(Error::Unsupported("MP4 whose tags are not in iTunes' form"));
    }
    let next = home
        .and_then(|path| furthest(atom, path))
        .map(|(child, _)| child.range.start);
    let (mut growth, mut has_main) = (0, false);
    for child in &atom.children {
        if next == Some(child.range.start) {
            growth += visit(survey, child, home.map(|path| &path[1..]), tables)?;
        } else if let Some(role) = key_role(survey, child, home.is_some())? {
            has_main |= role == Role::Main;
            growth += key_item(survey, child, role)?;
        } else if &atom.name == b"stbl" && matches!(&child.name, b"stco" | b"co64") {
            tables.push(child);
        } else if !child.children.is_empty() {
            survey.keep(&child.name);
            growth += visit(survey, child, None, tables)?;
        } else if survey.reader.peek::<{ HANDLER.len() }>(child.range.start)? != HANDLER {
            survey.keep_range(child.range.clone())?;
        }
    }
    let end = atom.children_end();
    survey.keep_range(end..atom.range.end)?;
    if let Some(path) = home.filter(|_| next.is_none() && !has_main) {
        let lacks_handler = &atom.name == b"meta" && atom.child(b"hdlr").is_none();
        let handler = if lacks_handler { HANDLER } else { &[] };
        growth += survey.replace(
            end..end,
            [handler, &new_item(path, &survey.fields.text)].concat(),
        );
    }
    resize(survey, atom, growth)
}

/// The first child from which the most of `path` exists, and how much that is.
fn furthest<'a>(atom: &'a Atom, path: &[&[u8; 4]]) -> Option<(&'a Atom, usize)> {
    let (&name, rest) = path.split_first()?;
    let with_depth = |child| {
        (
            child,
            1 + furthest(child, rest).map_or(0, |(_, depth)| depth),
        )
    };
    let named = atom.children.iter().filter(|child| &child.name == name);
    named
        .map(with_depth)
        .min_by_key(|&(_, depth)| Reverse(depth))
}

/// The role of `atom`, if it is a freeform item that holds a key.
fn key_role(survey: &Survey, atom: &Atom, is_home: bool) -> Result<Option<Role>, Error> {
    let (b"----", Some(namespace), Some(name)) =
        (&atom.name, atom.child(b"mean"), atom.child(b"name"))
    else {
        return Ok(None);
    };
    let text = |atom: &Atom| {
        survey
            .reader
            .read(atom.range.end.min(atom.body + 4)..atom.range.end)
    };
    if !text(namespace)?.eq_ignore_ascii_case(NAMESPACE) {
        return Ok(None);
    }
    let name = text(name)?;
    Ok(if is_home && name == MAIN {
        Some(Role::Main)
    } else {
        Role::of_name(&name)
    })
}

fn key_item(survey: &mut Survey, item: &Atom, role: Role) -> Result<i64, Error> {
    let mut growth = 0;
    for value in item.children.iter().filter(|child| &child.name == b"data") {
        let raw = survey.reader.read(value.body..value.range.end)?;
        if survey.is_stale(
            role,
            &String::from_utf8_lossy(raw.get(8..).unwrap_or_default()),
            &raw,
        ) {
            growth += survey.replace(value.range.clone(), data(&survey.fields.text));
        }
    }
    if role == Role::Main && item.child(b"data").is_none() {
        growth += survey.replace(
            item.children_end()..item.children_end(),
            data(&survey.fields.text),
        );
    }
    resize(survey, item, growth)
}

fn data(key: &str) -> Vec<u8> {
    const UTF8_IN_ANY_LOCALE: &[u8] = &[0, 0, 0, 1, 0, 0, 0, 0];
    encode(b"data", &[UTF8_IN_ANY_LOCALE, key.as_bytes()])
}

/// The key's item inside the atoms of `path`.
fn new_item(path: &[&[u8; 4]], key: &str) -> Vec<u8> {
    let (namespace, name) = (
        encode(b"mean", &[NO_FLAGS, NAMESPACE]),
        encode(b"name", &[NO_FLAGS, MAIN]),
    );
    path.iter().rfold(
        encode(b"----", &[&namespace, &name, &data(key)]),
        |inner, &name| match name {
            b"meta" => encode(name, &[NO_FLAGS, HANDLER, &inner]),
            _ => encode(name, &[&inner]),
        },
    )
}

fn resize(survey: &mut Survey, atom: &Atom, growth: i64) -> Result<i64, Error> {
    let start = atom.range.start;
    let len = (atom.range.end - start).saturating_add_signed(growth);
    if growth != 0 && atom.has_wide_size {
        survey.replace(start + 8..start + 16, len.to_be_bytes());
    } else if growth != 0 {
        survey.replace(
            start..start + 4,
            u32::try_from(len)
                .map_err(|_| Error::NO_ROOM)?
                .to_be_bytes(),
        );
    }
    Ok(growth)
}
