//! A Python class cannot be generic, so each holds an enum over the engines.

/// Declares an enum with a `$holder<G>` for each engine `G`.
macro_rules! for_each_engine {
    ($(#[$attribute:meta])* $name:ident of $holder:ident) => {
        $crate::engines::for_each_engine!(@ $(#[$attribute])* $name $holder,
            Bgl ruleplay_bgl::BglGame,
            Baba ruleplay_baba::simple::Level,
            Keke ruleplay_baba::keke::Level,
            FormatWar ruleplay_format_war::Duel
        );
    };
    (@ $(#[$attribute:meta])* $name:ident $holder:ident, $($variant:ident $game:ty),*) => {
        $(#[$attribute])*
        pub enum $name {
            $($variant(Box<$holder<$game>>)),*
        }

        $(impl From<$holder<$game>> for $name {
            fn from(held: $holder<$game>) -> $name {
                $name::$variant(Box::new(held))
            }
        })*
    };
}

/// Evaluates `$job` with `$held` bound to what such an enum holds.
macro_rules! with {
    ($name:ident, $any:expr, $held:ident => $job:expr) => {
        match $any {
            $name::Bgl($held) => $job,
            $name::Baba($held) => $job,
            $name::Keke($held) => $job,
            $name::FormatWar($held) => $job,
        }
    };
}

pub(crate) use {for_each_engine, with};
