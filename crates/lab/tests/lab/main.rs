mod perft;
mod playtest;
mod toy;
