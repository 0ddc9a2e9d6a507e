//! The time and memory that a search may take.

use std::time::Duration;

use bytesize::{ByteSize, GB, MB};
use ruleplay_search::duel::MAX_DEPTH;
use ruleplay_search::puzzle::{Limits, Stop};
use ruleplay_search::threads::{BYTES_PER_THREAD, address_space_cap};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::diagnostics;
use crate::words::{bytes, number};

/// The default, on a machine that has twice as much free.
const USUAL_MEMORY: u64 = 4 * GB;
/// The address space of the program itself, and of its main thread.
const BYTES_AT_START: u64 = 128 << 20;

#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Give up after this long, on each level of a set [default: no limit; in a set, 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Give up at this much memory, such as 500MB or 8GB [default: 4GB, or half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl BudgetArgs {
    pub fn limits(&self, threads: usize) -> Limits {
        let free = free_for(threads);
        let memory = self.memory.unwrap_or_else(|| usual_share(free));
        if let Some(free) = free.filter(|&free| free < memory) {
            let (memory, free) = (bytes(memory), bytes(free));
            diagnostics::warn(format!("`--memory` allows {memory}, but only {free} is free"));
        }
        // A system may find more memory than is free, but never more than a cap allows.
        let memory = memory.min(memory_under_cap(threads).unwrap_or(memory));
        Limits { threads, memory: memory.try_into().unwrap_or(usize::MAX), time: self.time }
    }
}

pub fn why_it_stopped(stop: Stop, limits: Limits) -> String {
    let (memory, depth) = (bytes(limits.memory as u64), number(MAX_DEPTH.into()));
    match stop {
        Stop::Time => "The search ran out of time; a higher `--time` takes it deeper.".into(),
        Stop::Memory => {
            format!("The search filled its {memory}; a higher `--memory` takes it deeper.")
        }
        Stop::Depth => format!("Some lines of play go on beyond {depth} decisions."),
        Stop::Interrupted => "The search was interrupted.".into(),
    }
}

/// The bytes that a search may take unless it is told.
pub fn usual_memory(threads: usize) -> u64 {
    usual_share(free_for(threads))
}

fn free_for(threads: usize) -> Option<u64> {
    free_memory().into_iter().chain(memory_under_cap(threads)).min()
}

/// What a job on so many threads can still get, if the address space has a cap.
fn memory_under_cap(threads: usize) -> Option<u64> {
    // One more thread may watch the job, or take its signals.
    let taken = BYTES_AT_START + (threads as u64 + 1) * BYTES_PER_THREAD;
    address_space_cap().map(|cap| cap.saturating_sub(taken))
}

fn usual_share(free: Option<u64>) -> u64 {
    free.map_or(USUAL_MEMORY / 4, |free| USUAL_MEMORY.min(free / 2))
}

/// Within the limit of this process's container or service, if it has one.
fn free_memory() -> Option<u64> {
    let (mut system, me) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[me]), false, nothing);
    let free = Some(system.available_memory()).filter(|&free| free > 0)?;
    let group = system.process(me).and_then(Process::cgroup_limits).or(system.cgroup_limits());
    Some(group.map_or(free, |group| free.min(group.total_memory.saturating_sub(group.rss))))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0, such as 2.5")
}

fn size(text: &str) -> Result<u64, &'static str> {
    let size = match text.parse::<f64>() {
        // Nobody means a few bytes, nor a million megabytes.
        Ok(number) if number < MB as f64 => Some((number * MB as f64) as u64),
        _ => text.parse().ok().map(|size: ByteSize| size.0),
    };
    size.filter(|&size| size >= MB).ok_or("it must be a size of at least 1MB, such as 500MB or 8GB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_read_with_or_without_its_unit() {
        for text in ["1500MB", "1500 mb", "1500M", "1.5G", "1.5GB", "1500", "1500000000"] {
            assert_eq!(size(text), Ok(1_500_000_000), "{text}");
        }
        assert_eq!(size("2GiB"), Ok(2 << 30));
        for text in ["", "0", "-5", "10kB", "lots", "NaN", "5 apples"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_time_is_a_positive_number_of_seconds() {
        assert_eq!(["2.5", "2.5s"].map(seconds), [Ok(Duration::from_millis(2500)); 2]);
        for text in ["", "0", "-1", "inf", "NaN", "1e30", "5m", "5ms"] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
