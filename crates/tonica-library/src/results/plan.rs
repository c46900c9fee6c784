//! Comparing the records with the files: which hold, which need work, and which are of files that are gone.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use tonica_data::unescaped_path;

use super::{
    Missing, Results, Task,
    disk::{Place, content_hash, folder_that_lacks, last_change},
    layout::Layout,
    record::Record,
    stamp::Stamp,
};
use crate::{Error, Found, Search};

/// Where a record's file is, or was.
struct Located {
    /// The record's place in the results.
    index: usize,
    /// Absolute, and otherwise as the record spells it.
    path: PathBuf,
    place: Place,
}

impl Results {
    /// The work that brings the results up to date with what a search found. Call it once.
    ///
    /// # Errors
    ///
    /// [`Error::OtherMethod`], before anything is written, and those of saving.
    pub fn plan(&mut self, search: &Search) -> Result<Vec<Task>, Error> {
        let mut unvisited = self.one_record_for_each_file();
        let volumes = self.mounted_volumes(unvisited.values());
        let mut visited = HashSet::new();
        let mut tasks = Vec::new();
        for found in &search.found {
            let place = self.disk.place(&self.working_folder.join(found.path()));
            if !visited.insert(place.real.clone()) {
                continue;
            }
            let earlier = unvisited.remove(&place.real).map(|it| it.index);
            match self.task(found, &place, earlier)? {
                Some(task) => tasks.push(task),
                None => self.summary.unchanged += 1,
            }
        }
        self.check_not_newly_mixed()?;
        self.find_gone(unvisited.into_values(), &search.folders, &volumes);
        // New records are appended, so the file must be in the form that this run writes.
        if self.is_unsaved || !tasks.is_empty() {
            self.save()?;
        }
        Ok(tasks)
    }

    /// Drops all but the best record of each file, and lists those by the file's real path.
    fn one_record_for_each_file(&mut self) -> HashMap<PathBuf, Located> {
        let mut by_file = HashMap::<PathBuf, Located>::new();
        for index in 0..self.records.len() {
            let Some(located) = self.locate(index) else {
                continue;
            };
            let real = located.place.real.clone();
            let kept = match by_file.remove(&real) {
                Some(other) => self.keep_better(other, located),
                None => located,
            };
            by_file.insert(real, kept);
        }
        by_file
    }

    fn locate(&mut self, index: usize) -> Option<Located> {
        let Record { file, stamp, .. } = self.records[index].as_ref()?;
        if file.is_empty() {
            return None;
        }
        let own = match &stamp.from {
            Some(from) => unescaped_path(from).unwrap_or(from.into()),
            None => self.folder.clone(),
        };
        let mut folders = vec![own, self.working_folder.clone(), self.folder.clone()];
        // The first release wrote paths from its working folder, and did not say which that was.
        if stamp.state.is_none() && stamp.method.is_none() {
            folders.swap(0, 1);
        }
        let mut likeliest = None;
        for (rank, folder) in folders.into_iter().enumerate() {
            for spelling in spellings(file) {
                let (path, place) = self.disk.find(folder.join(&spelling));
                // From another folder, the same name may be another file.
                let fits = place.state.is_some() && (rank == 0 || may_be_of(stamp, &place));
                let located = Located { index, path, place };
                if fits {
                    let from = self.starting_folder(&spelling, &folder);
                    self.restamp(index, |stamp| stamp.from = from);
                    return Some(located);
                }
                likeliest.get_or_insert(located);
            }
        }
        likeliest
    }

    /// A correction counts most, then an answer, then a stamp, and then the later record.
    fn keep_better(&mut self, first: Located, second: Located) -> Located {
        let worth = |it: &Located| {
            let stamp = &self.record(it.index).stamp;
            (
                stamp.corrected.is_some(),
                !stamp.has_failed(),
                stamp.method.is_some(),
            )
        };
        let (kept, other) = if worth(&first) > worth(&second) {
            (first, second)
        } else {
            (second, first)
        };
        let other = self.take(other.index);
        if other.stamp.corrected != self.record(kept.index).stamp.corrected {
            self.tell_dropped(&other, "another row of the same file has another");
        }
        if let (Layout::Csv(sheet), Some(kept)) = (&self.layout, &mut self.records[kept.index]) {
            sheet.pass_on_user_cells(&other, kept);
        }
        kept
    }

    /// `None` if the file's record holds.
    fn task(
        &mut self,
        found: &Found,
        place: &Place,
        earlier: Option<usize>,
    ) -> Result<Option<Task>, Error> {
        let mut task = Task {
            found: found.clone(),
            earlier,
            known_content: None,
        };
        let Some(index) = earlier else {
            return Ok(Some(task));
        };
        let record = self.record(index);
        let stamp = &record.stamp;
        if stamp.has_failed() || (self.reanalyses && !self.is_of_this_method(record)) {
            return Ok(Some(task));
        }
        if self.is_of_other_method(record) {
            return Err(self.other_method(record));
        }
        let is_unchanged = match (stamp.state, stamp.before) {
            (Some(state), _) => place.state == Some(state),
            (None, Some(made)) => last_change(&place.real).is_some_and(|change| change <= made),
            (None, None) => false,
        };
        if !is_unchanged {
            task.known_content = stamp.content;
            return Ok(Some(task));
        }
        let volume = self.disk.volume(&place.real);
        self.restamp(index, |stamp| {
            stamp.state = place.state;
            stamp.before = None;
            stamp.volume = Some(volume);
        });
        Ok(None)
    }

    /// Records of another method may be left over from a change of method that did not reach their drive. But
    /// the first record of a second method is added only when that is asked for.
    fn check_not_newly_mixed(&self) -> Result<(), Error> {
        if self.reanalyses || self.answers().any(|it| self.is_of_this_method(it)) {
            return Ok(());
        }
        match self.answers().find(|it| self.is_of_other_method(it)) {
            Some(record) => Err(self.other_method(record)),
            None => Ok(()),
        }
    }

    fn other_method(&self, record: &Record) -> Error {
        let stamp = &record.stamp;
        let method = stamp
            .method
            .as_ref()
            .map_or("an unknown model".to_owned(), ToString::to_string);
        Error::OtherMethod {
            path: self.store.name.clone(),
            earlier: format!("{method} in {} notation", stamp.notation),
            present: format!("{} in {} notation", self.method, self.report.notation),
        }
    }

    /// A drive is there if the results are on it, or if one of its files is as it was. Another drive may be
    /// mounted in the same place.
    fn mounted_volumes<'a>(
        &mut self,
        located: impl Iterator<Item = &'a Located>,
    ) -> HashSet<String> {
        let mut volumes = HashSet::from([self.disk.volume(&self.store.real)]);
        for Located { index, place, .. } in located {
            let stamp = &self.record(*index).stamp;
            if stamp
                .state
                .zip(place.state)
                .is_some_and(|(then, now)| then.size == now.size)
            {
                volumes.extend(stamp.volume.clone());
            }
        }
        volumes
    }

    /// Those that are gone are dropped only at the end of the run, because a new file may be one of them, moved.
    fn find_gone(
        &mut self,
        unvisited: impl Iterator<Item = Located>,
        searched: &[PathBuf],
        volumes: &HashSet<String>,
    ) {
        let real_folder =
            |folder: &PathBuf| self.disk.real_folder(&self.working_folder.join(folder));
        let searched = searched.iter().map(real_folder).collect();
        let mut absent: Vec<_> = unvisited.filter(|it| it.place.state.is_none()).collect();
        // Of several records with one content, the latest passes on its correction.
        absent.sort_unstable_by_key(|it| it.index);
        for Located { index, path, .. } in absent {
            let stamp = self.record(index).stamp.clone();
            // It holds only an error about a folder or a missing file.
            if stamp.has_failed() && stamp.corrected.is_none() && stamp.state.is_none() {
                self.take(index);
                continue;
            }
            let was_searched = self.disk.is_within(&path, &searched);
            let is_mounted = stamp.volume.as_ref().map(|it| volumes.contains(it));
            // Without a volume to go by, a whole folder that is missing may have been a mount point.
            let shows_it_gone = |folder| is_mounted.unwrap_or(Some(folder) == path.parent());
            if was_searched && folder_that_lacks(&path).is_some_and(shows_it_gone) {
                self.gone.entry(stamp.content).or_default().push(index);
                continue;
            }
            self.summary.out_of_reach += usize::from(was_searched);
            if let Some(content) = stamp.content {
                self.missing.entry(content).or_default().push(Missing {
                    index,
                    was_within_reach: was_searched && is_mounted == Some(true),
                });
            }
        }
    }
}

fn may_be_of(stamp: &Stamp, place: &Place) -> bool {
    stamp.state.is_none()
        || stamp.state == place.state
        || stamp
            .content
            .is_some_and(|it| Some(it) == content_hash(&place.real))
}

/// The paths that a record's text can stand for, the likeliest first.
fn spellings(file: &str) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(file)];
    if file.contains('\\') {
        paths.extend(unescaped_path(file));
        paths.push(file.replace('\\', "/").into());
    }
    if file.trim() != file {
        paths.push(file.trim().into());
    }
    paths
}
