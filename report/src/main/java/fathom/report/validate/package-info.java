/**
 * What a trace spec has made of logs, as text, JSON or JUnit XML. It builds on {@code
 * fathom.report.text} and {@code fathom.report.suite}.
 */
package fathom.report.validate;
