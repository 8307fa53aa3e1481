package fathom.runner.suite;

import fathom.report.Warnings;
import fathom.report.text.TextFormat;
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
   * @param judgements those of the first entries; the rest did not run
   */
  public static String render(String suite, List<SuiteEntry> entries, List<SuiteResult> judgements)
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
      xml.writeAttribute("failures", count(judgements, "failure"));
      xml.writeAttribute("errors", count(judgements, "error"));
      xml.writeAttribute("skipped", Integer.toString(entries.size() - judgements.size()));
      xml.writeAttribute("time", seconds(judgements));
      for (int i = 0; i < entries.size(); i++) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(suite));
        xml.writeAttribute("name", legal(entries.get(i).name()));
        if (i < judgements.size()) {
          result(xml, judgements.get(i));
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

  private static void result(XMLStreamWriter xml, SuiteResult judgement) throws XMLStreamException {
    xml.writeAttribute("time", seconds(List.of(judgement)));
    List<String> warnings = Warnings.withApproximations(judgement.account().result());
    if (!judgement.isExpected()) {
      xml.writeStartElement(kind(judgement));
      xml.writeAttribute("message", legal(judgement.surprise()));
      xml.writeCharacters(legal(judgement.details()));
      xml.writeEndElement();
    } else if (!warnings.isEmpty()) {
      xml.writeStartElement("system-out");
      xml.writeCharacters(legal(String.join("\n", warnings)));
      xml.writeEndElement();
    }
  }

  /** A wrong answer is a failure, and no answer is an error. */
  private static String kind(SuiteResult judgement) {
    return judgement.account().result().verdict().exitCode() < 20 ? "failure" : "error";
  }

  private static String count(List<SuiteResult> judgements, String kind) {
    return Long.toString(
        judgements.stream().filter(each -> !each.isExpected() && kind(each).equals(kind)).count());
  }

  private static String seconds(List<SuiteResult> judgements) {
    long millis = judgements.stream().mapToLong(each -> each.account().time().toMillis()).sum();
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  /** XML cannot hold control characters, nor the last two of the first plane. */
  private static String legal(String text) {
    return TextFormat.lines(text).replaceAll("[\\x{FFFE}\\x{FFFF}]", "?");
  }
}
