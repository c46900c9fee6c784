//! A file of results that follows a library as it changes.

mod correction;
mod disk;
mod key_sheet;
mod layout;
mod lines;
mod plan;
mod record;
mod rows;
mod sheet;
mod stamp;
mod store;
mod summary;
mod task;

use std::{
    collections::{HashMap, HashSet},
    env,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use tonica_data::NO_KEY;
use tonica_key::Key;

use self::{
    disk::Disk,
    layout::Layout,
    record::{Record, Records},
    stamp::Stamp,
    store::Store,
};
pub use self::{
    stamp::Method,
    summary::{Notice, Summary},
    task::{Finding, Task},
};
use crate::{Error, Outcome, Report, text::path_text};
pub use key_sheet::{is_outdated, read_key_sheet};

/// A new record is appended at once. One that takes another's place needs the whole file written, which
/// waits this long, or longer where writing would take much of the time.
const LEAST_SAVE_INTERVAL: Duration = Duration::from_secs(5);
const WORK_PER_SAVE: u32 = 20;

/// A results file with one record for each audio file, locked for one run.
///
/// [`plan`](Self::plan) the work, [`add`](Self::add) what each task finds, and [`finish`](Self::finish). A run
/// that ends early leaves a file that the next one goes on from.
#[derive(Debug)]
pub struct Results {
    store: Store,
    layout: Layout,
    report: Report,
    method: Method,
    reanalyses: bool,
    /// A dropped record leaves a gap, so that the others keep their places.
    records: Vec<Option<Record>>,
    /// The paths as the records spell them.
    spellings: HashSet<String>,
    /// The places of the records whose files are gone, by the content that those had.
    gone: HashMap<Option<u64>, Vec<usize>>,
    /// Likewise those of missing files that are not plainly gone, and so are not dropped.
    missing: HashMap<u64, Vec<Missing>>,
    disk: Disk,
    /// The real folder of the results.
    folder: PathBuf,
    working_folder: PathBuf,
    is_unsaved: bool,
    next_save: Instant,
    summary: Summary,
}

#[derive(Debug)]
struct Missing {
    /// The record's place in the results.
    index: usize,
    /// Whether the file was in a searched folder of a drive that is there. If its content turns up under a new
    /// name, it was moved.
    was_within_reach: bool,
}

impl Results {
    /// Locks and reads the results at `path`, which need not exist yet. New records are made by `method`.
    ///
    /// # Errors
    ///
    /// [`Error::Busy`], [`Error::Foreign`], and a file that is damaged, unreadable or over 1 GiB.
    pub fn open(path: &Path, report: Report, method: Method) -> Result<Self, Error> {
        let mut results = Self::replacing(path, report, method)?;
        let store = &results.store;
        let read = results
            .layout
            .read(path, &store.read()?, &store.read_stamps()?)?;
        results.take_on(read);
        Ok(results)
    }

    /// Locks `path` for results that replace whatever it holds.
    ///
    /// # Errors
    ///
    /// [`Error::Busy`], and a folder that cannot be written.
    pub fn replacing(path: &Path, report: Report, method: Method) -> Result<Self, Error> {
        let layout = Layout::new(report)?;
        let store = Store::lock(path)?;
        let mut disk = Disk::default();
        Ok(Self {
            folder: disk.real_folder(&store.real.with_file_name("")),
            working_folder: env::current_dir().map_err(Error::io(path))?,
            store,
            layout,
            report,
            method,
            reanalyses: false,
            records: Vec::new(),
            spellings: HashSet::new(),
            gone: HashMap::new(),
            missing: HashMap::new(),
            disk,
            is_unsaved: true,
            next_save: Instant::now(),
            summary: Summary::default(),
        })
    }

    /// Analyses again the files whose records are from another or an unknown method. Corrected keys stay.
    #[must_use]
    pub fn reanalysing(self, reanalyses: bool) -> Self {
        Self { reanalyses, ..self }
    }

    /// Takes in what a task found.
    ///
    /// # Errors
    ///
    /// [`Error::SavedMeanwhile`], and a file that cannot be written.
    pub fn add(&mut self, task: &Task, finding: Finding) -> Result<(), Error> {
        match (&finding.outcome, task.earlier) {
            (Some(outcome), _) => self.add_outcome(task, &finding, outcome)?,
            (None, Some(index)) => {
                self.summary.unchanged += 1;
                self.restamp(index, |stamp| stamp.state = finding.state);
            }
            (None, None) => {}
        }
        if self.is_unsaved && Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(())
    }

    /// Drops the records of the files that are gone, saves, and lifts the lock.
    ///
    /// # Errors
    ///
    /// Those of [`add`](Self::add).
    pub fn finish(mut self) -> Result<Summary, Error> {
        let mut gone: Vec<_> = self.gone.drain().flat_map(|(_, places)| places).collect();
        gone.sort_unstable();
        let dropped: Vec<_> = gone.into_iter().map(|index| self.take(index)).collect();
        self.summary.dropped += dropped.len();
        let correction = |it: &Record| it.stamp.content.zip(it.stamp.corrected.clone());
        let records = self.records.iter().flatten();
        let kept: HashSet<_> = records.filter_map(correction).collect();
        for record in &dropped {
            if !correction(record).is_some_and(|it| kept.contains(&it)) {
                self.tell_dropped(record, "the file is gone");
            }
        }
        if self.is_unsaved {
            self.save()?;
        }
        self.summary.of_unknown_model = self
            .answers()
            .filter(|it| it.stamp.method.is_none())
            .count();
        let is_of_other_model =
            |it: &&Record| it.stamp.method.is_some() && self.is_of_other_method(it);
        self.summary.of_other_method = self.answers().filter(is_of_other_model).count();
        Ok(self.summary)
    }

    fn take_on(&mut self, read: Records) {
        self.is_unsaved = read.are_mended;
        // A user may have typed some of the keys again in a notation of their own.
        let notation = match read.notations.first() {
            Some(&first) if !read.notations.contains(&self.report.notation) => first,
            _ => self.report.notation,
        };
        for mut record in read.records {
            if !record.is_stamped() && !record.file.is_empty() {
                record.stamp.notation = notation;
                record.stamp.before = self.store.state.map(|it| it.modified);
                self.is_unsaved = true;
            }
            let is_understood =
                |text: &str| ["", NO_KEY].contains(&text) || text.parse::<Key>().is_ok();
            if let Some(text) = record
                .stamp
                .corrected
                .clone()
                .filter(|it| !it.split('+').all(is_understood))
            {
                let file = record.file.clone();
                self.summary.notices.push(Notice::NotAKey { file, text });
            }
            self.spellings.insert(record.file.clone());
            self.records.push(Some(record));
        }
    }

    fn add_outcome(
        &mut self,
        task: &Task,
        finding: &Finding,
        outcome: &Outcome,
    ) -> Result<(), Error> {
        if outcome.is_ok() {
            self.summary.analysed += 1;
        } else {
            self.summary.failed += 1;
            if task
                .earlier
                .is_some_and(|index| self.outlasts_failure(index, finding))
            {
                return Ok(());
            }
        }
        let Some(mut record) = self.new_record(task, finding, outcome) else {
            if let Some(index) = task.earlier {
                self.take(index);
            }
            return Ok(());
        };
        let content = finding.content.filter(|_| outcome.is_ok());
        if let Some(index) = task.earlier.or_else(|| self.claim_moved(content?)) {
            self.replace(index, record);
            return Ok(());
        }
        // The library may have been renamed, or its drive mounted in another place.
        if let Some(missing) = content.and_then(|it| self.missing.get(&it)?.last()) {
            self.pass_on(self.record(missing.index), &mut record);
        }
        let body = self
            .layout
            .body([&record].into_iter())
            .map_err(Error::io(&self.store.name))?;
        let stamps = self.layout.stamps([&record].into_iter());
        self.records.push(Some(record));
        self.store.append(&body, stamps.as_deref())
    }

    /// The place of a record whose file had this content, and has been moved. Each is given out once.
    fn claim_moved(&mut self, content: u64) -> Option<usize> {
        if let Some(index) = self.gone.get_mut(&Some(content)).and_then(Vec::pop) {
            return Some(index);
        }
        let candidates = self.missing.get_mut(&content)?;
        let moved = candidates.iter().position(|it| it.was_within_reach)?;
        self.summary.out_of_reach -= 1;
        Some(candidates.remove(moved).index)
    }

    /// An error takes the place of an answer only if the file is there and has changed, and never that of a
    /// correction.
    fn outlasts_failure(&self, index: usize, finding: &Finding) -> bool {
        let stamp = &self.record(index).stamp;
        let has_changed = finding.state.is_some() && finding.state != stamp.state;
        stamp.corrected.is_some() || !(stamp.has_failed() || has_changed)
    }

    fn new_record(&mut self, task: &Task, finding: &Finding, outcome: &Outcome) -> Option<Record> {
        let absolute = self.working_folder.join(task.path());
        let mut record = self.layout.record(task.path(), outcome)?;
        let mut path = task.path();
        // From another working folder, the same words can name a second file.
        let is_its_own = task
            .earlier
            .is_some_and(|index| self.record(index).file == record.file);
        if !self.spellings.insert(record.file.clone()) && !is_its_own {
            path = &absolute;
            record = self.layout.record(path, outcome)?;
        }
        let real = self.disk.place(&absolute).real;
        record.stamp = Stamp {
            method: Some(self.method.clone()),
            notation: self.report.notation,
            state: finding.state,
            content: finding.content,
            volume: finding.state.map(|_| self.disk.volume(&real)),
            from: self.starting_folder(path, &self.working_folder.clone()),
            ..record.stamp
        };
        Some(record)
    }

    fn replace(&mut self, index: usize, mut record: Record) {
        let earlier = self.take(index);
        if !self.pass_on(&earlier, &mut record) {
            self.tell_dropped(&earlier, "the file is now another recording");
        }
        self.records[index] = Some(record);
    }

    /// Gives `heir` the user's notes and correction. It returns false if the correction no longer holds.
    fn pass_on(&self, earlier: &Record, heir: &mut Record) -> bool {
        let Layout::Csv(sheet) = &self.layout else {
            return true;
        };
        let holds = earlier.stamp.corrected.is_none() || correction::pass_on(sheet, earlier, heir);
        sheet.pass_on_user_cells(earlier, heir);
        holds
    }

    fn save(&mut self) -> Result<(), Error> {
        let started = Instant::now();
        let records = || self.records.iter().flatten();
        let render = || Ok([self.layout.head()?, self.layout.body(records())?].concat());
        let bytes = render().map_err(Error::io(&self.store.name))?;
        let stamps = self.layout.stamps(records());
        self.store.replace(&bytes, stamps.as_deref())?;
        self.is_unsaved = false;
        self.next_save =
            Instant::now() + LEAST_SAVE_INTERVAL.max(started.elapsed() * WORK_PER_SAVE);
        Ok(())
    }

    fn record(&self, index: usize) -> &Record {
        self.records[index]
            .as_ref()
            .expect("no place is kept for a dropped record")
    }

    fn take(&mut self, index: usize) -> Record {
        self.is_unsaved = true;
        self.records[index]
            .take()
            .expect("a record is dropped once")
    }

    fn restamp(&mut self, index: usize, change: impl FnOnce(&mut Stamp)) {
        if let Some(Record { stamp, .. }) = &mut self.records[index] {
            let earlier = stamp.clone();
            change(stamp);
            self.is_unsaved |= *stamp != earlier;
        }
    }

    /// What a stamp says of the `folder` that `path` starts from. Saying nothing of the results' own folder lets
    /// the two move together.
    fn starting_folder(&mut self, path: &Path, folder: &Path) -> Option<String> {
        (path.is_relative() && self.disk.real_folder(folder) != self.folder)
            .then(|| path_text(folder))
    }

    /// The records that hold a model's answer.
    fn answers(&self) -> impl Iterator<Item = &Record> {
        self.records
            .iter()
            .flatten()
            .filter(|it| !it.file.is_empty() && !it.stamp.has_failed())
    }

    fn is_of_this_method(&self, record: &Record) -> bool {
        record.stamp.method.is_some() && !self.is_of_other_method(record)
    }

    fn is_of_other_method(&self, record: &Record) -> bool {
        let stamp = &record.stamp;
        stamp.notation != self.report.notation
            || stamp
                .method
                .as_ref()
                .is_some_and(|it| !it.answers_as(&self.method))
    }

    fn tell_dropped(&mut self, record: &Record, cause: &'static str) {
        if let Some(key) = record.stamp.corrected.clone() {
            let file = record.file.clone();
            self.summary
                .notices
                .push(Notice::Dropped { file, key, cause });
        }
    }
}
