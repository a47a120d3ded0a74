//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -5.65, // base
    3.33, // name
    1.84, // name contained
    0.25, // same name
    1.02, // only one so named
    -5.45, // other name
    -1.85, // words swapped
    -5.00, // conflict
    -1.76, // plural
    -2.06, // names differ
    0.65, // amount
    -1.37, // other text
    -1.02, // text swapped
    -0.37, // name lost
    1.72, // both unnamed
    -0.80, // partial name, elsewhere
    -0.85, // common words
    -1.17, // text and icon
    2.71, // name hinted
    3.40, // icon
    -1.91, // other icon
    2.52, // id
    3.00, // test id
    0.84, // class
    2.19, // data
    2.98, // link
    -1.85, // other link
    1.93, // renamed in place
    2.99, // field
    -1.50, // other field
    4.00, // submits
    2.72, // options
    -3.22, // other options
    0.57, // type
    -2.77, // other type
    0.97, // same look
    2.89, // unchanged
    0.23, // shape
    -0.80, // visibility
    -3.00, // other layer
    6.00, // children
    -3.36, // other children
    1.94, // parent
    -1.86, // among newcomers
    -1.40, // gap closed
    -2.20, // unlike its peers
    -0.25, // other region
    -4.06, // former parent
    0.25, // tag path
    1.73, // neighbours
    0.50, // slot
    1.26, // text in place
    0.20, // sibling position
    2.65, // geometry
    0.89, // size
    1.77, // row
    -2.15, // other row
    2.51, // cell
    -3.00, // other column
    1.42, // label
];
