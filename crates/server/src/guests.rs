//! Each caller's share of the server, so that none can use it up. A guest is an IP address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Limits;
use crate::budget::Budget;
use crate::limits::{GUEST_SHARE, PLAIN_CONNECTIONS};
use crate::protocol::{Code, Refusal};

const DAY: Duration = Duration::from_secs(86_400);

pub struct Guest {
    pub plain_connections: Arc<Semaphore>,
    pub sockets: Semaphore,
    /// The tables that are in memory because this guest came to them first. Their bots count here too.
    pub rooms: Arc<Semaphore>,
    pub bots: Queue,
    pub compilers: Queue,
    pub long_jobs: Queue,
    pub reports: Queue,
    new_tables: DefaultDirectRateLimiter,
    /// When it last made one.
    last_table: Mutex<Option<Instant>>,
}

/// A guest's own line for a pool of threads. Only those at its front stand in the pool's.
pub struct Queue(Arc<Semaphore>);

impl Queue {
    fn for_pool_of(threads: usize) -> Queue {
        Queue(Arc::new(Semaphore::new(threads.div_ceil(GUEST_SHARE))))
    }

    pub fn is_full(&self) -> bool {
        self.0.available_permits() == 0
    }

    pub async fn turn(&self) -> OwnedSemaphorePermit {
        Arc::clone(&self.0).acquire_owned().await.expect("a queue is never closed")
    }
}

impl Guest {
    pub fn count_new_table(&self) -> Result<(), Refusal> {
        *self.last_table.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        let why = "your address has made as many tables as it may for now; try again later";
        self.new_tables.check().map_err(|_| Code::Full.because(why))
    }

    fn is_remembered(&self) -> bool {
        let last = *self.last_table.lock().unwrap_or_else(PoisonError::into_inner);
        last.is_some_and(|it| it.elapsed() < DAY)
    }
}

pub struct Guests {
    limits: Limits,
    budget: Budget,
    known: Mutex<HashMap<IpAddr, Arc<Guest>>>,
}

impl Guests {
    pub fn new(limits: Limits, budget: Budget) -> Guests {
        Guests { limits, budget, known: Mutex::default() }
    }

    pub fn at(&self, address: IpAddr) -> Arc<Guest> {
        // One subscriber has all the addresses that start alike.
        let address = match address.to_canonical() {
            IpAddr::V6(it) => Ipv6Addr::from_bits(it.to_bits() >> 64 << 64).into(),
            other => other,
        };
        Arc::clone(self.known().entry(address).or_insert_with(|| Arc::new(self.newcomer())))
    }

    pub fn forget_those_gone(&self) {
        self.known().retain(|_, guest| Arc::strong_count(guest) > 1 || guest.is_remembered());
    }

    fn newcomer(&self) -> Guest {
        let Guests { limits, budget, .. } = self;
        let daily = NonZeroU32::new(limits.daily_tables_per_guest).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::with_period(DAY / daily.get()).expect("a day has that many nanoseconds");
        Guest {
            plain_connections: Arc::new(Semaphore::new(PLAIN_CONNECTIONS / GUEST_SHARE)),
            sockets: Semaphore::new(limits.connections_per_guest),
            rooms: Arc::new(Semaphore::new(limits.open_tables_per_guest)),
            bots: Queue::for_pool_of(budget.bots),
            compilers: Queue::for_pool_of(budget.compilers),
            long_jobs: Queue::for_pool_of(budget.long_jobs),
            reports: Queue::for_pool_of(1),
            new_tables: RateLimiter::direct(quota.allow_burst(daily)),
            last_table: Mutex::default(),
        }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<IpAddr, Arc<Guest>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
