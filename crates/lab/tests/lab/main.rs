mod contest;
mod perft;
mod playtest;
mod seats;
mod toy;
mod war;
