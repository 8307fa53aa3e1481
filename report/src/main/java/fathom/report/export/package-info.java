/**
 * Files to pass on: traces as ITF and Mermaid, a model's picture, and the page. It builds on {@code
 * fathom.report.text}, and needs only the account of a check.
 */
package fathom.report.export;
