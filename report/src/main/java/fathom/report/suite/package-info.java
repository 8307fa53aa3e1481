/**
 * Reports how the results of a suite compare with the expected ones, as text or JUnit XML. It
 * builds on {@code fathom.report.text}.
 */
package fathom.report.suite;
