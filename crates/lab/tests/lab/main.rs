mod contest;
mod hill;
mod perft;
mod playtest;
mod seats;
mod toy;
mod war;
