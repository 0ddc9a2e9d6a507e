//! Without threads, a job must itself give whoever follows it a turn.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;
use std::time::Duration;

use web_time::Instant;

/// A browser's worker has none.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

pub(crate) const TICK: Duration = Duration::from_millis(20);

type Tick<'a> = NonNull<dyn FnMut() + 'a>;

thread_local! {
    /// With when it was last called.
    static FOLLOWER: Cell<Option<(Tick<'static>, Instant)>> = const { Cell::new(None) };
}

/// Runs `work`, whose calls of [`pulse`] lead to `tick`.
pub(crate) fn during<T>(work: impl FnOnce() -> T, tick: &mut dyn FnMut()) -> T {
    struct Restore(Option<(Tick<'static>, Instant)>);
    impl Drop for Restore {
        fn drop(&mut self) {
            FOLLOWER.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and `Restore` takes the pointer away before that ends.
    let tick = unsafe { std::mem::transmute::<Tick<'_>, Tick<'static>>(NonNull::from(tick)) };
    let _outer = Restore(FOLLOWER.replace(Some((tick, Instant::now()))));
    work()
}

/// For the work of [`run_in_pool`](crate::threads::run_in_pool) to call often, while it holds no lock.
#[inline]
pub fn pulse() {
    if !HAS_THREADS {
        tick_if_due();
    }
}

fn tick_if_due() {
    let Some((mut tick, mut last)) = FOLLOWER.take() else { return };
    if last.elapsed() >= TICK {
        // SAFETY: `during` is still running, and nothing else can reach the pointer while it is taken.
        (unsafe { tick.as_mut() })();
        last = Instant::now();
    }
    FOLLOWER.set(Some((tick, last)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_follower_is_called_during_its_own_work_alone() {
        let (mut outer, mut inner) = (0, 0);
        let step = || {
            std::thread::sleep(TICK);
            tick_if_due();
        };
        during(|| [step(), during(step, &mut || inner += 1), step()], &mut || outer += 1);
        step();
        assert_eq!((outer, inner), (2, 1));
    }
}
