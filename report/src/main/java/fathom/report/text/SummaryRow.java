package fathom.report.text;

/** A labelled line of the summary. */
public record SummaryRow(String label, String text) {}
