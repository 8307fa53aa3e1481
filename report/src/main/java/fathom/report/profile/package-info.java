/**
 * What a search's profile shows, as figures that each output format lays out. It depends only on
 * {@code fathom.report} and on the values that a result holds.
 */
package fathom.report.profile;
