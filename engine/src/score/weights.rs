//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -6.75, // base
    2.63, // name
    1.68, // name contained
    0.25, // same name
    1.82, // only one so named
    -3.14, // other name
    -4.11, // conflict
    -0.67, // other text
    1.83, // both unnamed
    2.94, // name hinted
    2.93, // icon
    -2.08, // other icon
    2.53, // id
    3.00, // test id
    1.09, // class
    2.23, // data
    2.59, // link
    -1.81, // other link
    1.50, // renamed in place
    2.99, // field
    -1.51, // other field
    3.87, // submits
    2.00, // options
    -2.50, // other options
    0.61, // type
    -2.36, // other type
    2.15, // unchanged
    -0.83, // visibility
    -3.00, // other layer
    6.00, // children
    -3.40, // other children
    1.20, // parent
    -1.28, // among newcomers
    -1.14, // gap closed
    -1.90, // unlike its peers
    -4.06, // former parent
    3.12, // neighbours
    1.28, // sibling position
    2.58, // geometry
    1.03, // size
    1.77, // row
    -2.09, // other row
    2.50, // cell
    -3.00, // other column
    1.50, // label
];
