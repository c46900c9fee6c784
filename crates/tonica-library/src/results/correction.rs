//! Keys that the user corrected in a sheet.

use tonica_key::Key;

use super::{
    record::{Record, label},
    sheet::Sheet,
};
use crate::report::KEY_SHARE_COLUMN;

/// Two lengths of one recording differ by less than this, even after a spreadsheet has rounded one of them.
const SAME_LENGTH_SECONDS: f64 = 1.0;

/// Notes in the stamp a key that was changed since the last run, and tells whether there was one.
pub(super) fn take_up(sheet: &Sheet, record: &mut Record) -> bool {
    let stamp = &record.stamp;
    let settled = stamp.corrected.as_ref().unwrap_or(&stamp.key);
    let keys: Vec<_> = record
        .rows
        .iter()
        .map(|row| sheet.cell(row, "key"))
        .collect();
    let mut typed = label(&keys);
    if typed == *settled {
        // A DJ may well correct the Camelot code instead.
        let codes = ["camelot", "open_key"].map(|column| sheet.cell(&record.rows[0], column));
        let is_new_key = |code: &&str| code.parse::<Key>().is_ok() && label(&[code]) != *settled;
        let Some(key) = codes
            .into_iter()
            .find(is_new_key)
            .and_then(|code| code.parse::<Key>().ok())
        else {
            return take_up_acceptance(sheet, record);
        };
        let name = key.name(sheet.report.notation);
        typed = label(&[&name]);
        sheet.set(&mut record.rows[0], "key", name);
    }
    record.stamp.corrected = Some(typed);
    follow_key(sheet, record);
    true
}

/// A user accepts a doubtful key by clearing its confidence. That key is then theirs too.
fn take_up_acceptance(sheet: &Sheet, record: &mut Record) -> bool {
    let stamp = &mut record.stamp;
    let is_cleared =
        sheet.has("confidence") && sheet.cell(&record.rows[0], "confidence").trim().is_empty();
    let is_accepted = is_cleared && stamp.corrected.is_none() && stamp.key.parse::<Key>().is_ok();
    if is_accepted {
        stamp.corrected = Some(stamp.key.clone());
    }
    is_accepted
}

/// Makes the other cells agree with a key that the user typed. The model's confidence was in another key.
fn follow_key(sheet: &Sheet, record: &mut Record) {
    if sheet.report.changes {
        return;
    }
    let row = &mut record.rows[0];
    let key = sheet.cell(row, "key").parse::<Key>().ok();
    sheet.set(row, "camelot", key.map(Key::camelot).unwrap_or_default());
    sheet.set(row, "open_key", key.map(Key::open_key).unwrap_or_default());
    sheet.set(row, "confidence", String::new());
    sheet.set(row, KEY_SHARE_COLUMN, String::new());
}

/// Puts the correction of an earlier record into the one that takes its place. It tells whether the correction
/// still holds, which it does unless the file is now another recording.
pub(super) fn pass_on(sheet: &Sheet, earlier: &Record, heir: &mut Record) -> bool {
    if !is_same_recording(sheet, earlier, heir) {
        return false;
    }
    heir.stamp.corrected.clone_from(&earlier.stamp.corrected);
    if sheet.report.changes && !earlier.stamp.has_failed() {
        heir.rows.clone_from(&earlier.rows);
    } else {
        let key = sheet.cell(&earlier.rows[0], "key");
        for row in &mut heir.rows {
            sheet.set(row, "key", key.to_owned());
        }
        follow_key(sheet, heir);
    }
    true
}

/// Any tagger changes a file's content, so other content alone does not make another recording. Another length
/// does, and so does another answer from the same model.
fn is_same_recording(sheet: &Sheet, earlier: &Record, later: &Record) -> bool {
    let (old, new) = (&earlier.stamp, &later.stamp);
    let is_same_file =
        (old.content.is_some() && old.content == new.content) || old.state == new.state;
    if old.has_failed() || is_same_file {
        return true;
    }
    let seconds = |record: &Record| {
        let last = record.rows.last()?;
        sheet.number(last, "duration").or(sheet.number(last, "end"))
    };
    let lengths = seconds(earlier).zip(seconds(later));
    let has_other_length = lengths.is_some_and(|(a, b)| (a - b).abs() >= SAME_LENGTH_SECONDS);
    let methods = old.method.as_ref().zip(new.method.as_ref());
    let has_other_answer = methods.is_some_and(|(a, b)| a.answers_as(b)) && old.key != new.key;
    !has_other_length && !has_other_answer
}
