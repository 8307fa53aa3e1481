/**
 * What every way of running a check shares, such as its options. Of its subpackages, it may depend
 * only on {@code local}.
 */
package fathom.runner;
