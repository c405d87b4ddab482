package dev.conch.conformance.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The report for CI servers. A known failure is a skipped test, and a stale line a failed one. */
final class JunitReport {
  private JunitReport() {}

  static String render(Report report) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      // Character references keep the report right whatever the terminal's encoding.
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(bytes, "US-ASCII");
      xml.writeStartDocument("US-ASCII", "1.0");
      xml.writeCharacters("\n");
      write(report, xml);
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return bytes.toString(UTF_8) + "\n";
  }

  private static void write(Report report, XMLStreamWriter xml) throws XMLStreamException {
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", "conch conform");
    xml.writeAttribute("tests", Integer.toString(report.results().size() + report.stale().size()));
    xml.writeAttribute(
        "failures",
        Long.toString(
            report.results().stream().filter(Result::isFailure).count() + report.stale().size()));
    xml.writeAttribute("errors", "0");
    xml.writeAttribute(
        "skipped",
        Long.toString(report.count(Result.Status.SKIPPED) + report.count(Result.Status.KNOWN)));
    for (Result result : report.results()) {
      startCase(xml, result.mode().toString(), result.id(), result.took());
      if (result.isFailure()) {
        verdict(xml, "failure", result.message(), TextReport.details(result));
      } else if (result.status() != Result.Status.PASSED) {
        verdict(
            xml,
            "skipped",
            (result.status() == Result.Status.KNOWN ? "known to fail: " : "") + result.message(),
            "");
      }
      xml.writeEndElement();
    }
    for (String stale : report.stale()) {
      startCase(xml, "known-failures", stale, Duration.ZERO);
      verdict(xml, "failure", stale, "");
      xml.writeEndElement();
    }
    xml.writeCharacters("\n");
    xml.writeEndElement();
  }

  private static void startCase(XMLStreamWriter xml, String group, String name, Duration took)
      throws XMLStreamException {
    xml.writeCharacters("\n  ");
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", group);
    xml.writeAttribute("name", name);
    xml.writeAttribute("time", BigDecimal.valueOf(took.toMillis(), 3).toString());
  }

  private static void verdict(XMLStreamWriter xml, String kind, String message, String text)
      throws XMLStreamException {
    xml.writeStartElement(kind);
    xml.writeAttribute("message", message);
    xml.writeCharacters(text);
    xml.writeEndElement();
  }
}
