// Palantir's TypeScript client, against a server on the `library` project.
import assert from "node:assert/strict";
import { test } from "node:test";

import { ActionValidationError, createAttachmentUpload, createClient } from "@osdk/client";

const connect = (url, token) => createClient(url, "ri.ontology.main.ontology.ontofn", async () => token);
const library = connect(process.env.LIBRARY_URL, process.env.LIBRARY_TOKEN);
const shop = connect(process.env.SHOP_URL, process.env.SHOP_TOKEN);
const books = library({ type: "object", apiName: "Book" });
const contracts = shop({ type: "object", apiName: "Contract" });
const action = (client, apiName) => client({ type: "action", apiName });
const query = (apiName) => library({ type: "query", apiName }).executeFunction;
const keys = (page) => page.data.map((each) => each.$primaryKey);

test("an object has its title, and long and decimal values as text", async () => {
  const book = await books.fetchOne(1);
  assert.deepEqual(
    [book.$title, book.copies, book.listPrice, book.tags, book.size.pages],
    ["Dune Messiah", "1152921504606846976", "9.90", ["sand", "worms"], "256"],
  );
});

test("filters, order and paging", async () => {
  const even = books.where({ $and: [{ inPrint: true }, { id: { $gt: 19 } }, { id: { $ne: 22 } }] });
  const options = { $orderBy: { id: "desc" }, $pageSize: 1 };
  const first = await even.fetchPage(options);
  const second = await even.fetchPage({ ...options, $nextPageToken: first.nextPageToken });
  assert.deepEqual([keys(first), keys(second), second.nextPageToken], [["24"], ["20"], undefined]);
  const all = [];
  for await (const book of books.asyncIter()) all.push(book);
  assert.equal(all.length, 26);
});

test("links", async () => {
  const book = await books.fetchOne(1);
  assert.deepEqual(keys(await book.$link.topics.fetchPage()), ["a/b c"]);
  assert.equal((await book.$link.shelf.fetchOne()).id, "1");
  assert.deepEqual(keys(await books.pivotTo("shelf").fetchPage()), ["1"]);
});

test("aggregation", async () => {
  const some = books.where({ id: { $in: [2, 3, 4] } });
  const $select = { $count: "unordered", "listPrice:sum": "unordered" };
  const total = await some.aggregate({ $select });
  assert.deepEqual([total.$count, total.listPrice.sum], [3, 9]);
  const groups = await some.aggregate({ $select: { $count: "desc" }, $groupBy: { inPrint: "exact" } });
  assert.deepEqual(groups.map((each) => [each.$group.inPrint, each.$count]), [[true, 2], [false, 1]]);
});

test("an action, validated and then applied, and a batch", async () => {
  const restock = action(library, "restock");
  const book = await books.fetchOne(10);
  const checked = await restock.applyAction({ book, extraCopies: "many" }, { $validateOnly: true });
  assert.equal(checked.result, "INVALID");
  const edits = await restock.applyAction({ book, extraCopies: 5 }, { $returnEdits: true });
  assert.deepEqual(edits.modifiedObjects, [{ objectType: "Book", primaryKey: "10" }]);
  await restock.batchApplyAction([10, 11].map((key) => ({ book: key, extraCopies: 1 })));
  assert.equal((await books.fetchOne(10)).copies, "16");
});

test("a proposal does not look applied", async () => {
  await assert.rejects(action(shop, "drop").applyAction({ contract: "c-1" }), (error) => {
    return error.errorName === "ActionAwaitingApproval" && !(error instanceof ActionValidationError);
  });
});

test("queries", async () => {
  const loan = await query("extendLoan")({ loan: { dueOn: "2026-01-31", copiesOut: 7 }, fees: { late: 1 } });
  assert.deepEqual(loan, { dueOn: "2030-01-31", copiesOut: "8" });
  assert.equal(await query("howMany")({ books: books.where({ id: { $lt: 4 } }) }), 3);
  assert.deepEqual(keys(await (await query("topicsOf")({ books })).fetchPage()), ["a/b c"]);
  assert.deepEqual(await query("byLetter")(), [{ key: "D", value: 1 }]);
});

test("an attachment", async () => {
  const file = createAttachmentUpload(new Blob(["page"]), "p.txt");
  await action(library, "scan").applyAction({ book: 12, file });
  const { scan } = await books.fetchOne(12);
  assert.equal(await (await scan.fetchContents()).text(), "page");
  assert.equal((await scan.fetchMetadata()).filename, "p.txt");
});

test("media", async () => {
  const file = { data: new Blob(["new terms"]), fileName: "terms.txt" };
  await action(shop, "attach").applyAction({ contract: "c-3", file });
  const contract = await contracts.fetchOne("c-3");
  assert.equal(await (await contract.file.fetchContents()).text(), "new terms");
  assert.equal((await contract.file.fetchMetadata()).path, "terms.txt");
});
