package fathom.report.suite;

import fathom.report.text.TextFormat;
import fathom.report.text.Warnings;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Results in the XML that CI servers read. */
public final class JunitXml {
  private JunitXml() {}

  /** How a test case has ended. A wrong answer is a failure, and no answer is an error. */
  public enum Status {
    PASSED,
    FAILURE,
    ERROR,
    SKIPPED
  }

  /**
   * A test case.
   *
   * @param message one line on a failure or an error
   * @param details all that there is to say of that, or the warnings of a pass
   */
  public record TestCase(
      String name, Duration time, Status status, String message, String details) {}

  /**
   * Writes one test case for each check.
   *
   * @param checks those of the first entries; the rest did not run
   */
  public static String render(String suite, List<ExpectedResult> entries, List<SuiteResult> checks)
      throws IOException {
    List<TestCase> cases = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      String name = entries.get(i).name();
      cases.add(
          i < checks.size()
              ? testCase(name, checks.get(i))
              : new TestCase(name, Duration.ZERO, Status.SKIPPED, "", ""));
    }
    return render(suite, cases);
  }

  private static TestCase testCase(String name, SuiteResult check) {
    Duration time = check.report().time();
    if (check.isExpected()) {
      List<String> warnings = Warnings.withApproximations(check.report().result());
      return new TestCase(name, time, Status.PASSED, "", String.join("\n", warnings));
    }
    Status status =
        check.report().result().verdict().exitCode() < 20 ? Status.FAILURE : Status.ERROR;
    return new TestCase(name, time, status, check.surprise(), check.details());
  }

  public static String render(String suite, List<TestCase> cases) throws IOException {
    var text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuites");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", legal(suite));
      xml.writeAttribute("tests", Integer.toString(cases.size()));
      xml.writeAttribute("failures", count(cases, Status.FAILURE));
      xml.writeAttribute("errors", count(cases, Status.ERROR));
      xml.writeAttribute("skipped", count(cases, Status.SKIPPED));
      xml.writeAttribute("time", seconds(cases));
      for (TestCase each : cases) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(suite));
        xml.writeAttribute("name", legal(each.name()));
        result(xml, each);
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

  private static void result(XMLStreamWriter xml, TestCase test) throws XMLStreamException {
    if (test.status() == Status.SKIPPED) {
      xml.writeEmptyElement("skipped");
      return;
    }
    xml.writeAttribute("time", seconds(List.of(test)));
    if (test.status() != Status.PASSED) {
      xml.writeStartElement(test.status().name().toLowerCase(Locale.ROOT));
      xml.writeAttribute("message", legal(test.message()));
      xml.writeCharacters(legal(test.details()));
      xml.writeEndElement();
    } else if (!test.details().isEmpty()) {
      xml.writeStartElement("system-out");
      xml.writeCharacters(legal(test.details()));
      xml.writeEndElement();
    }
  }

  private static String count(List<TestCase> cases, Status status) {
    return Long.toString(cases.stream().filter(each -> each.status() == status).count());
  }

  private static String seconds(List<TestCase> cases) {
    long millis = cases.stream().mapToLong(each -> each.time().toMillis()).sum();
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  /** XML cannot hold control characters, nor the last two of the first plane. */
  private static String legal(String text) {
    return TextFormat.lines(text).replaceAll("[\\x{FFFE}\\x{FFFF}]", "?");
  }
}
