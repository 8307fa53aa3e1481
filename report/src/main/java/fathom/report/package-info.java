/**
 * What every format of a result starts from, above all {@link fathom.report.CheckReport}. It
 * depends on none of its subpackages.
 */
package fathom.report;
