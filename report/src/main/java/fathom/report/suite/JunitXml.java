package fathom.report.suite;

import fathom.report.text.TextFormat;
import fathom.report.text.Warnings;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A suite's results in the XML that CI servers read. */
public final class JunitXml {
  private JunitXml() {}

  /**
   * Writes one test case for each check.
   *
   * @param checks those of the first entries; the rest did not run
   */
  public static String render(String suite, List<ExpectedResult> entries, List<SuiteResult> checks)
      throws IOException {
    var text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuites");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", legal(suite));
      xml.writeAttribute("tests", Integer.toString(entries.size()));
      xml.writeAttribute("failures", count(checks, "failure"));
      xml.writeAttribute("errors", count(checks, "error"));
      xml.writeAttribute("skipped", Integer.toString(entries.size() - checks.size()));
      xml.writeAttribute("time", seconds(checks));
      for (int i = 0; i < entries.size(); i++) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(suite));
        xml.writeAttribute("name", legal(entries.get(i).name()));
        if (i < checks.size()) {
          result(xml, checks.get(i));
        } else {
          xml.writeEmptyElement("skipped");
        }
        xml.writeEndElement();
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
    return text + "\n";
  }

  private static void result(XMLStreamWriter xml, SuiteResult check) throws XMLStreamException {
    xml.writeAttribute("time", seconds(List.of(check)));
    List<String> warnings = Warnings.withApproximations(check.report().result());
    if (!check.isExpected()) {
      xml.writeStartElement(kind(check));
      xml.writeAttribute("message", legal(check.surprise()));
      xml.writeCharacters(legal(check.details()));
      xml.writeEndElement();
    } else if (!warnings.isEmpty()) {
      xml.writeStartElement("system-out");
      xml.writeCharacters(legal(String.join("\n", warnings)));
      xml.writeEndElement();
    }
  }

  /** A wrong answer is a failure, and no answer is an error. */
  private static String kind(SuiteResult check) {
    return check.report().result().verdict().exitCode() < 20 ? "failure" : "error";
  }

  private static String count(List<SuiteResult> checks, String kind) {
    return Long.toString(
        checks.stream().filter(each -> !each.isExpected() && kind(each).equals(kind)).count());
  }

  private static String seconds(List<SuiteResult> checks) {
    long millis = checks.stream().mapToLong(each -> each.report().time().toMillis()).sum();
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  /** XML cannot hold control characters, nor the last two of the first plane. */
  private static String legal(String text) {
    return TextFormat.lines(text).replaceAll("[\\x{FFFE}\\x{FFFF}]", "?");
  }
}
