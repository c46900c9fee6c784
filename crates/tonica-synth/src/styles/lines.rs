//! What players play: figures (see `compose::figure`), manners of melody, and drum grooves.

use super::Line::{self, Figure};
use super::Manner;

pub(super) const CLUB_BASS: Line = Figure(
    "..r-..r-..r-..r- ..?-..?-..?-..?- .rrr.rrr.rrr.rrr .???.???.???.??? r--r--r-r--r--r- ?--?--?---?-?-?-
     r-o-r-o-r-o-r-o- r--------------- ?-.?-.?-..?-.?-. r-r-r-r-r-r-r-r- ..rr..ro..rr..?? ?-----?---?-----
     ???.??.??.??.??? r--r--?-..r-?-?- ...?..?....?..?. r--r--r---r--?--r--r--r-..?-?-?- ..d-..d-..d-..d-",
);
pub(super) const HEAVY_BASS: Line = Figure(
    "r--------------- ?-----?--------- ?-------?---?--- r-----r---r-----r-----r---?---?- ?--?--?-----?-?-
     ?-----------?---?-------?---?--- ?-?-?---????-?-- r-------....r-?- ?---..?-..?---.. r-----....r--...",
);
pub(super) const POP_BASS: Line = Figure(
    "r-----r-r------- r-r-r-r-r-r-r-r- r--------------- r-----r-r-----a- r---r---r---r--- r-----f-r---f---
     r--r--r-r--r--a- r-------f-----a- r-----t-f---t--- r-----r-..r-?-?- r---t---f---a---",
);
pub(super) const TWO_BEAT_BASS: Line = Figure(
    "r---....f---.... r-------f------- r-----..f-----..r-----..w---a--- r-----r-f-----f- r---t---f---t---",
);
pub(super) const FUNK_BASS: Line = Figure(
    "r-o-r-o-r-o-r-o- r--r..?-.?.?-.?? r-..r.?-..?.?-a- r--...rr..f-s-o- r-.or-.or-.or-a- r---..?-?-..?-?-r-..r-..?-?-?---
     r-..r-..r-..r-?- r--f..o-r--f..a- r-rr-.??r-..?-?.",
);
pub(super) const REGGAE_BASS: Line = Figure(
    "r-rr-.t-f---.... r--r..f-..t-r--- ..r-r-t-f-..f-t- r-r-..?-?-?-.... r---..r-f-f-t--- r-.rr-..?-.?r---",
);
pub(super) const WALKING_BASS: Line = Figure(
    "r---w---w---a--- r---w---w---a---w---w---w---a--- r---t---w---a--- r---w---w---w--- r-------w-----a- r-----f-f-----r-",
);
pub(super) const BOOGIE_BASS: Line = Figure(
    "r---t---f---h--- r-r-t-t-f-f-h-f- r---t---f---h---s---h---f---t--- r-r-r-r-r-r-r-r- r-r-o-o-s-s-f-f- r---w---w---a---",
);
pub(super) const RIFF_BASS: Line =
    Figure("?-?-?-?-?-?-?-?- ?-???-???-???-?? r-r-r-r-r-r-r-r- ?--?--?-?--?--?- ?---?---?---?---");

pub(super) const HELD: Line =
    Figure("x--------------- x------------------------------- x-------x------- x-----x---------");
pub(super) const DRONE: Line =
    Figure("d------------------------------- d--d--d-d--d--d- ..d...d...d...d. p---------------");
pub(super) const STABS: Line = Figure(
    "..x-..x-..x-..x- x-.x-.x-..x-.x-. x..x..x...x..x.. ...x..x......... X-.X-.X-..X-.... ..X-.....X-..X-. xx.xx.xx.xx.x.x.
     x---..x---..x--- ......x-........ x-x-x-x-x-x-x-x- X-----X-----X---",
);
pub(super) const ARPEGGIO: Line = Figure(
    "1234123412341234 1-2-3-4-3-2-1-2- 1321321321321321 1--3--2-4--3--2- 1-3-2-3-1-3-2-3- 4141314121413141
     1-2-3-4-5-4-3-2- r-3-2-4-o-3-2-4- 3.23.13.23.14.2.",
);
pub(super) const SEQUENCE: Line = Figure(
    "???????????????? ?.??.??.?.??.?.? ?-.?-.?-.?-.?-?- ..?...?..?..?... ?-?-?-?-?-?-?-?- ?--?--?-....?-?- ?-----?-----?---",
);
pub(super) const STRUM: Line = Figure(
    "x---x-x---x-x-x- x-x-x-x-x-x-x-x- x---x---x---x--- x-----x-x------- x--x--x-x--x--x- r---x---f---x--- r---x-x-f---x-x-
     x---x-xxx-x-x-xx r-1-2-3-x---2-3- r---x---x---x---",
);
pub(super) const CHOPS: Line = Figure(
    "x.xx.x.xx.x..x.x ....x-......x-.. x--x..x-....x... ..x...x...x...xx x-----x--------- .x..x..x.x..x-..",
);
pub(super) const SKANK: Line =
    Figure("..x...x...x...x. ..xx..x...xx..x. ....x-......x-.. ....x.x.....x.x. .1x1.1x1.1x1.1x1");
pub(super) const POWER: Line = Figure(
    "p-p-p-p-p-p-p-p- p--------------- p-----p-----p-p- P--P--P-P--P--P- P-P-..P-..P-P--- p-p-q-p-p-p-q-p- p---p-p---p-p-p-
     x-----x-x------- ?-?-?-?-P---P---",
);
pub(super) const CHUG: Line = Figure(
    "P-rrP-rrP-rrP-P- rrrrrrP-rrrrP-P- P-P-P-P-P-P-P-P- p-rrr-rrr-rrP-P- P-----P-----P--- ???????????????? p---------------
     P--P--P-P--P--P- r-r-P-r-r-P-P-P- p-ppp-ppp-ppp-pp",
);
pub(super) const SHUFFLE: Line =
    Figure("p-p-q-q-p-p-q-q- p-p-q-p-p-p-q-p- ..x-..x-..x-..x- r-x-r-x-r-x-r-x- x-----x---------");
pub(super) const COMPING: Line = Figure(
    "x-----x-........ ..x---....x----- x--.x--.x--.x--. ......x-------x- x-------x------- x---..x-....x---..x-----..x-....
     x-----x-----x-----x---x-----x---",
);
pub(super) const STRIDE: Line = Figure(
    "r---x---f---x--- r---x---r---x--- r-f-x-------x--- r---x-------a--- r-f-1-2-3---x--- r-----x-r---x---",
);
pub(super) const ALBERTI: Line = Figure(
    "1-3-2-3-1-3-2-3- 1323132313231323 r-1-2-3-r-1-2-3- r---x---x---x--- x---x---x---x--- x-------x------- r-x-x-x-r-x-x-x-",
);
pub(super) const CONTINUO: Line =
    Figure("r-------r------- r---r---r---r--- r---o---r---w--- r-r-r-r-r-r-r-r-");

pub(crate) const SONG: Manner = Manner {
    lengths: &[1, 2, 2, 2, 2, 2, 3, 4, 4, 6, 8],
    plans: "aaab abab abac aabc aaba abcd",
    chord_pull: 3.2,
    key_pull: 1.0,
    repetition: 0.8,
    chromatic: 0.02,
    blues: 0.07,
    rests: 0.12,
};
pub(super) const UNACCOMPANIED: Manner = Manner {
    chord_pull: 1.8,
    chromatic: 0.0,
    rests: 0.03,
    ..SONG
};
pub(super) const BELTED: Manner = Manner {
    chord_pull: 2.2,
    blues: 0.35,
    rests: 0.2,
    ..SONG
};
pub(super) const HOOK: Manner = Manner {
    lengths: &[1, 1, 2, 2, 2, 3, 3, 3, 4, 6],
    plans: "a a ab aaab abac",
    chord_pull: 2.2,
    repetition: 1.1,
    chromatic: 0.0,
    blues: 0.0,
    rests: 0.05,
    ..SONG
};
pub(super) const FILLS: Manner = Manner {
    lengths: &[1, 2, 2, 4, 4, 8],
    repetition: 0.2,
    rests: 0.45,
    ..SONG
};
pub(super) const LICKS: Manner = Manner {
    lengths: &[1, 1, 2, 2, 2, 2, 4, 6],
    plans: "abcdef aabcde",
    repetition: 0.3,
    blues: 0.75,
    rests: 0.25,
    ..SONG
};
pub(super) const STANDARD: Manner = Manner {
    lengths: &[2, 2, 2, 4, 4, 4, 6, 8, 12],
    chord_pull: 5.0,
    key_pull: 0.65,
    repetition: 0.3,
    chromatic: 0.15,
    rests: 0.05,
    ..SONG
};
pub(super) const BEBOP: Manner = Manner {
    lengths: &[1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 4],
    plans: "abcdefghijklmnop",
    key_pull: 0.35,
    repetition: 0.05,
    chromatic: 0.35,
    blues: 0.15,
    ..STANDARD
};
pub(super) const THEME: Manner = Manner {
    lengths: &[1, 1, 2, 2, 2, 4, 4, 4, 6, 8],
    chord_pull: 10.0,
    key_pull: 0.4,
    chromatic: 0.04,
    blues: 0.0,
    ..STANDARD
};

pub(super) const FOUR_ON_THE_FLOOR: &str = "x...x...x...x.../....x.......x.../..x...x...x...x.
    x...x...x...x.../....x.......x..g/ggxgggxgggxgggxg x...x...x...x.../...g..g....g..g./g.xgg.xgg.xgg.xg";
pub(super) const BREAKS: &str = "x.........x...../....x..g.g..x.../x.x.x.x.x.x.x.x.
    x.x.......xx..../....x..g.g..x..g/xgxgxgxgxgxgxgxg x.....x...x...../....x.......x.../x.xgx.xgx.xgx.xg
    x..x...x..x...../....x.......x.../x.x.x.x.x.x.x.x.";
pub(super) const HALF_TIME: &str = "x.............../........x......./x.x.x.x.x.x.x.x.
    x.....x.......g./........x......./..x..gx...x.gxgg x..x......x...../........x.....g./xgxgxgxgxgxgxgxg";
pub(crate) const BACKBEAT: &str = "x.......x.x...../....x.......x.../x.x.x.x.x.x.x.x.
    x.....x.x......./....x.......x.../x.g.x.g.x.g.x.g. x.......x......./....x.......x.../x...x...x...x...
    x...x...x...x.../....x.......x.../ggxgggxgggxgggxg x..x..x...x...../....x..g....x.../xgxgxgxgxgxgxgxg";
pub(super) const ONE_DROP: &str = "........x......./........x......./x.xgx.xgx.xgx.xg
    x...x...x...x.../........x.....g./g.x.g.x.g.x.g.x. ....x.......x.../....x.......x.../x.x.x.x.x.x.x.x.";
pub(super) const THRASH: &str = "xxxxxxxxxxxxxxxx/....x.......x.../x...x...x...x...
    x...x...x...x.../..x...x...x...x./x.x.x.x.x.x.x.x. x.xx..x.x.xx..x./....x.......x.../x.x.x.x.x.x.x.x.";
pub(super) const RIDE: &str = "g.............../......g.......g./x...x.g.x...x.g.
    g.......g......./....g.......g.../x...x.g.x...x.g. g.....g.g.....g./g..g..g...g..g../g.g.g.g.g.g.g.g.";
