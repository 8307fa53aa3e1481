package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.testing.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * {@code fathom explore}, used in a browser. One session serves for all, since each start costs.
 */
class ExploreTest extends CommandTestBase {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String POST =
      """
      CONSTANT Nodes
      VARIABLES got, net
      Init == got = [n \\in Nodes |-> 0] /\\ net = {}
      Send(i, j) == /\\ i # j /\\ net = {}
                    /\\ net' = {[type |-> "%s", from |-> i, to |-> j]} /\\ UNCHANGED got
      Read == \\E m \\in net : got' = [got EXCEPT ![m.to] = @ + 1] /\\ net' = {}
      Next == Read \\/ \\E i, j \\in Nodes : Send(i, j)
      Few == \\A n \\in Nodes : got[n] < 2
      """
          .formatted(MARKUP);

  private BrowserTab tab;

  @Test
  void aPathIsWalkedSavedAndKeptThroughChangesToTheSpec() throws Exception {
    fathom.spec("Post", POST, "INIT Init NEXT Next CONSTANT Nodes = {a, b} INVARIANT Few");
    Process server = fathom.start("explore", "Post.tla");
    Await.until(() -> fathom.read("out").endsWith("\n") || !server.isAlive());
    String url = fathom.read("out").strip();
    assertThat(url).as(fathom.read("err")).matches("http://127\\.0\\.0\\.1:\\d+/\\w+/");
    try (var browser = new BrowserTab(fathom.home)) {
      tab = browser;
      tab.open(url);
      stepsGoesBackAndBranches();
      watchesAndSearches();
      exportsAndOpens();
      followsTheSpec();
      outlastsAnEndlessAction();
      assertThat(tab.count("main img")).isZero();
      assertThat(tab.faults).isEmpty();
    }
    List<ProcessHandle> children = server.descendants().toList();
    assertThat(children).isNotEmpty();
    server.destroyForcibly();
    Await.until(() -> children.stream().noneMatch(ProcessHandle::isAlive));
  }

  private void stepsGoesBackAndBranches() throws Exception {
    tab.awaitText(".option", "net gains [type |-> \"" + MARKUP);
    click(".action > button");
    tab.awaitText(".action", "where net = {}");
    tab.type("#actions", "send(a");
    tab.awaitThat("document.querySelectorAll('.option').length === 1");
    click(".option");
    tab.evaluate("actions.value = '', actions.dispatchEvent(new Event('input'))");
    tab.awaitText(".option", "got[b]: 0 → 1");
    tab.awaitText(".action .gist", "is false");
    click(".option");
    tab.awaitText("article h3", "3. Read by b");
    assertThat(tab.evaluate("document.querySelector('.arrow.received text').textContent").asText())
        .isEqualTo(MARKUP);
    click(".first");
    tab.awaitText(".option[aria-current=true]", "Send(a, b)");
    click(".option[aria-current=false]");
    tab.awaitText("article h3", "2. Send(b, a)");
    tab.awaitText("#branches", "From step 2: Send(a, b), Read");
    click("#branches button");
    tab.awaitText("article h3", "3. Read by b");
  }

  private void watchesAndSearches() throws Exception {
    tab.type("#expression input", "got[b] = 2");
    tab.press("Enter");
    tab.awaitText(".followed .mark", "FALSE");
    click("[name=search]");
    tab.awaitText("#alerts", "A shortest way has 2 steps.");
    tab.awaitText("#alerts", "got[n] < 2 is false");
    tab.awaitText(".mark[aria-current=true]", "5TRUE");
  }

  private void exportsAndOpens() throws Exception {
    tab.evaluate(
        "window.exported = new Promise((done) => { URL.createObjectURL = (blob) => (done(blob.text()), '#'); }), 0");
    tab.evaluate("HTMLAnchorElement.prototype.click = () => {}, 0");
    click("[data-format='itf.json']");
    String itf = tab.evaluate("exported").asText();
    assertThat(new ObjectMapper().readTree(itf).get("states")).hasSize(5);
    click("#restart");
    tab.awaitText("article h3", "1. Init");
    upload("{");
    tab.awaitText("#alerts", "this is not valid JSON");
    upload(itf);
    tab.awaitText("article h3", "5. Read by b");
  }

  private void followsTheSpec() throws Exception {
    edit("Next ==", "Next = ==");
    tab.awaitText("#alerts", "Post.tla:9");
    click(".back");
    tab.awaitText(".option", "violates Few");
    edit("Next = ==", "Next ==");
    edit("i # j /\\", "i # j /\\ got[j] = 0 /\\");
    tab.awaitText("#alerts", "Step 4, Send(a, b), is no longer possible");
    tab.awaitText("article h3", "3. Read");
  }

  private void outlastsAnEndlessAction() throws Exception {
    edit(" got[j] = 0 /\\", "");
    tab.awaitText(".scroller li", "5");
    edit(
        "Next ==",
        "Spin == (\\A i, j \\in 1..2000000000 : net = {} \\/ i > -j) = TRUE /\\ UNCHANGED <<got, net>>\n"
            + "Next == Spin \\/");
    // On a slow machine, Stop may come before the action has begun.
    tab.awaitThat(
        """
        alerts.innerText.includes("Spin is left out")
          || void (busy.innerText.includes("Taking") && busy.querySelector("button")?.click())
          || void document.querySelector("#steps .notice button")?.click()""");
    click(".first");
    tab.awaitText(".option[aria-current=true]", "Send(a, b)");
  }

  private void click(String selector) throws InterruptedException {
    String element = "document.querySelector(\"" + selector + "\")";
    tab.awaitThat(element);
    tab.evaluate(element + ".click()");
  }

  private void upload(String text) {
    tab.evaluate(
        """
        { const files = new DataTransfer();
          files.items.add(new File([%s], "saved.json"));
          file.files = files.files;
          file.dispatchEvent(new Event("change")); }"""
            .formatted(new ObjectMapper().valueToTree(text).toString()));
  }

  private void edit(String old, String now) throws Exception {
    Path spec = fathom.home.resolve("Post.tla");
    Files.writeString(spec, Files.readString(spec).replace(old, now));
  }
}
