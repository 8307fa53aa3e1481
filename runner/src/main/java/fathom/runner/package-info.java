/**
 * What every way of running a check shares, such as its options. It depends on none of its
 * subpackages.
 */
package fathom.runner;
