package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.e2e.Fathom.Ended;
import fathom.testing.Tools;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The files that a check writes for others, each read by what will read it. */
class ExportTest extends CommandTestBase {
  private static final String MERMAID = "mermaid@11.12.0";

  /** As TLA+ and Fathom both write it. */
  private static final String MARKUP =
      "\"</td></script><img src=x onerror=alert(1)><!-- &amp; \\\"]; ~~a~~ **b** _c_ [d](e) #35; $$f$$"
          + " %%{init} fa:fa-car\"";

  private String hostileSpec() throws Exception {
    return fathom.spec(
        "Hostile",
        """
        VARIABLES note, n, bag
        Init == note = "" /\\ n = 0 /\\ bag = {<<1, [k |-> TRUE]>>}
        \\* <script>document.title = "taken"</script>
        Say(text) == note' = text /\\ n' = n + 1 /\\ bag' = {0 :> n}
        Next == n < 2 /\\ Say(%s)
        Quiet == n < 2 \\/ note = "<b>"
        """
            .formatted(MARKUP),
        "INIT Init NEXT Next INVARIANT Quiet");
  }

  @Test
  void thePageStepsThroughATraceAndKeepsTextAsText() throws Exception {
    fathom.check(hostileSpec(), "--html", "page.html").assertVerdict("invariant", 12);
    JsonNode page =
        Chromium.evaluate(
            fathom.home,
            "<iframe src=\"page.html\" width=\"1200\" height=\"900\"></iframe>",
            """
            const page = frames[0].document;
            const shown = () => [...page.querySelectorAll("article")];
            const seen = [];
            const look = () => seen.push(shown().map((a) => a.querySelector("h3").innerText[0]).join());
            look();
            page.querySelector(".next").click();
            look();
            const second = shown()[0].innerText;
            page.querySelector(".next").dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
            look();
            page.querySelector(".next").click();
            look();
            page.querySelector("li button").click();
            look();
            return {
              seen: seen.join(" "), second, title: page.title, text: page.body.innerText,
              foreign: page.querySelectorAll("img, b, [src], [href], main script").length,
              loaded: frames[0].performance.getEntriesByType("resource").length,
              bars: page.querySelectorAll("svg rect").length};
            """);
    assertThat(page.get("seen").asText()).isEqualTo("1 2 3 3 1");
    assertThat(page.get("second").asText())
        .contains("Say(" + MARKUP + ")", "<script>document.title");
    assertThat(page.get("title").asText()).isEqualTo("Hostile.tla: invariant");
    assertThat(page.get("text").asText())
        .contains(
            "Quiet is violated",
            "note = \"<b>\" is false",
            "Hostile, with Hostile.cfg",
            "New states");
    assertThat(page.get("foreign").asInt() + page.get("loaded").asInt()).isZero();
    assertThat(page.get("bars").asInt()).isEqualTo(3);
  }

  @Test
  void mermaidDrawsTracesAndPicturesWithTheirTextUnchanged() throws Exception {
    String spec = hostileSpec();
    fathom.check(spec, "--mermaid", "trace.mmd").assertVerdict("invariant", 12);
    fathom.check(spec, "--max-depth", "2", "--graph", "model.mmd").assertVerdict("bounded", 0);
    Files.copy(Tools.npmFile(MERMAID, "dist/mermaid.min.js"), fathom.home.resolve("mermaid.js"));
    String texts =
        new ObjectMapper()
            .writeValueAsString(List.of(fathom.read("trace.mmd"), fathom.read("model.mmd")));
    Files.writeString(fathom.home.resolve("texts.js"), "const texts = " + texts + ";");
    JsonNode drawn =
        Chromium.evaluate(
            fathom.home,
            "<script src=\"mermaid.js\"></script><script src=\"texts.js\"></script>",
            """
            const drawn = [];
            for (const text of texts) {
              const box = document.body.appendChild(document.createElement("div"));
              box.innerHTML = (await mermaid.render("d" + drawn.length, text)).svg;
              const all = (kind) => [...box.querySelectorAll(kind)].map((label) => label.textContent);
              drawn.push({nodes: all(".node"), edges: all("span.edgeLabel"), foreign: all("img, b, i, em, strong, a")});
            }
            return drawn;
            """);
    assertThat(drawn.at("/0/nodes")).hasSize(4);
    assertThat(drawn.at("/0/edges/0").asText()).isEqualTo("Say(" + MARKUP + ")");
    assertThat(drawn.at("/0/nodes/3").asText()).contains("note = \"<b>\" is false");
    assertThat(drawn.at("/1/nodes")).hasSize(2);
    assertThat(drawn.at("/1/nodes/1").asText()).endsWith("note = " + MARKUP);
    assertThat(drawn.findValues("foreign")).allMatch(JsonNode::isEmpty);
  }

  @Test
  void messagesAreDrawnOnThePageAndInMermaidWithTheirTextUnchanged() throws Exception {
    String spec =
        fathom.spec(
            "Mail",
            """
            VARIABLES node, net
            Odd == "<b>a</b>; #35; %%%%{x} $$y$$ wrap: &lt;"
            Nodes == {Odd, "end"}
            Init == node = [n \\in Nodes |-> [read |-> 0, last |-> ""]] /\\ net = {}
            Send(i) == /\\ net = {} /\\ UNCHANGED node
                       /\\ net' = {[type |-> Odd, src |-> i, dst |-> j, text |-> %s] : j \\in Nodes}
            Read == \\E m \\in net : /\\ m.dst # m.src /\\ net' = net \\ {m}
                                    /\\ node' = [node EXCEPT ![m.dst] = [read |-> 1, last |-> m.text]]
            Next == Read \\/ Send("end")
            Unread == node[Odd].read = 0
            """
                .formatted(MARKUP),
            "INIT Init NEXT Next INVARIANT Unread");
    fathom
        .check(spec, "--html", "page.html", "--mermaid", "mail.mmd")
        .assertVerdict("invariant", 12);
    Files.copy(Tools.npmFile(MERMAID, "dist/mermaid.min.js"), fathom.home.resolve("mermaid.js"));
    String text = new ObjectMapper().writeValueAsString(fathom.read("mail.mmd"));
    Files.writeString(fathom.home.resolve("text.js"), "const text = " + text + ";");
    JsonNode seen =
        Chromium.evaluate(
            fathom.home,
            "<iframe src=\"page.html\" width=\"1200\" height=\"900\"></iframe>"
                + "<script src=\"mermaid.js\"></script><script src=\"text.js\"></script>",
            """
            const all = (root, kind) => [...root.querySelectorAll(kind)].map((it) => it.textContent);
            const box = document.body.appendChild(document.createElement("div"));
            box.innerHTML = (await mermaid.render("d", text)).svg;
            const page = frames[0].document;
            page.querySelector(".last").click();
            const columns = all(page, ".servers th");
            page.querySelector(".servers .value.after").click();
            const open = all(page, ".fold li").length;
            page.querySelector(".variables .toggle").click();
            const folded = all(page, ".fold li").length;
            page.querySelector(".filter").value = "NET";
            page.querySelector(".filter").dispatchEvent(new Event("input"));
            return {
              arrows: all(box, ".messageLine0, .messageLine1").length, labels: all(box, ".messageText"),
              actors: all(box, "text.actor"), foreign: all(box, "b, img, foreignObject").length + all(page, "b, img").length,
              columns, open, folded, marks: all(page, ".mark"), filtered: all(page, "th[scope=row]"),
              drawn: all(page, ".arrow text"), lanes: all(page, ".lanes text")};
            """);
    String odd = "<b>a</b>; #35; %%{x} $$y$$ wrap: &lt;";
    assertThat(seen.get("arrows").asInt()).isEqualTo(2);
    assertThat(seen.get("labels"))
        .map(JsonNode::asText)
        .contains(odd + " (sent in 2)", odd + " (in flight)");
    assertThat(seen.get("actors")).map(JsonNode::asText).containsOnly(odd, "end");
    assertThat(seen.get("foreign").asInt()).isZero();
    assertThat(seen.get("drawn")).map(JsonNode::asText).containsExactly(odd, odd);
    assertThat(seen.get("lanes")).map(JsonNode::asText).containsExactlyInAnyOrder(odd, "end");
    assertThat(seen.get("columns"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrder(odd, "end", "node.read", "node.last");
    assertThat(seen.get("open").asInt() + " " + seen.get("folded").asInt()).isEqualTo("1 0");
    assertThat(seen.get("marks")).map(JsonNode::asText).containsExactly("10", "31");
    assertThat(seen.get("filtered")).map(JsonNode::asText).containsExactly("net");
  }

  @Test
  void anItfFileFollowsThePublishedFormat() throws Exception {
    fathom.check(hostileSpec(), "--itf", "trace.itf.json");
    JsonNode itf = new ObjectMapper().readTree(fathom.read("trace.itf.json"));
    assertThat(itf.fieldNames()).toIterable().containsExactly("#meta", "vars", "states");
    assertThat(itf.get("vars")).map(JsonNode::asText).containsExactlyInAnyOrder("note", "n", "bag");
    assertThat(itf.get("states"))
        .hasSize(3)
        .allSatisfy(
            state ->
                assertThat(state.fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrder("#meta", "note", "n", "bag"));
    assertThat(itf.at("/states/2/#meta/index").asInt()).isEqualTo(2);
    assertThat(itf.at("/states/0/bag").toString())
        .isEqualTo("{\"#set\":[[{\"#bigint\":\"1\"},{\"k\":true}]]}");
    assertThat(itf.at("/states/2/bag").toString())
        .isEqualTo("{\"#set\":[{\"#map\":[[{\"#bigint\":\"0\"},{\"#bigint\":\"1\"}]]}]}");
    assertThat(itf.at("/states/1/note").toString()).isEqualTo(MARKUP);
  }

  @Test
  void aLargeSpaceIsDrawnOnlyThroughAProjection() throws Exception {
    Ended whole = fathom.check(grid, "--const", "N=100", "--graph", "grid.dot");
    whole.assertVerdict("unsupported", 255);
    assertThat(whole.out()).contains("more than 300 nodes", "--project");
    assertThat(fathom.home.resolve("grid.dot")).doesNotExist();

    fathom
        .check(grid, "--const", "N=100", "--graph", "grid.dot", "--project", "<<x > 0, y = N>>")
        .assertVerdict("ok", 0);
    assertThat(fathom.read("grid.dot").lines().skip(2))
        .containsExactly(
            "  s0 [label=\"<<FALSE, FALSE>>\\l\", penwidth=3];",
            "  s1 [label=\"<<TRUE, FALSE>>\\l\"];",
            "  s2 [label=\"<<FALSE, TRUE>>\\l\"];",
            "  s3 [label=\"<<TRUE, TRUE>>\\l\"];",
            "  s0 -> s1 [label=\"Right\"];",
            "  s0 -> s2 [label=\"Up\"];",
            "  s1 -> s3 [label=\"Up\"];",
            "  s2 -> s3 [label=\"Right\"];",
            "}");
  }

  @Test
  void onlyTheVerdictOkIsGreen() throws Exception {
    fathom.check(grid, "--html", "page.html").assertVerdict("ok", 0);
    assertThat(fathom.read("page.html")).contains("class=\"verdict pass\"");
    fathom.check(grid, "--html", "page.html", "--max-depth", "2").assertVerdict("bounded", 0);
    assertThat(fathom.read("page.html")).contains("class=\"verdict care\"");
  }

  @Test
  void aPassLeavesASavedTraceAloneAndABadPathIsRefusedFirst() throws Exception {
    Files.writeString(fathom.home.resolve("saved.json"), "mine");
    assertThat(fathom.check(grid, "--itf", "saved.json").err()).contains("there is no trace");
    assertThat(fathom.read("saved.json")).isEqualTo("mine");

    Ended ended = fathom.check(grid, "--html", "nowhere/page.html");
    assertThat(ended.exitCode()).isEqualTo(255);
    assertThat(ended.out() + ended.err())
        .contains("nowhere/page.html: no such directory")
        .doesNotContain("distinct");
  }
}
