/** A short draft for the demo to review. Claims 4, 5 and 7 have faults on purpose. */
export const SAMPLE_DRAFT = `# Search engine that refreshes its index by demand

## Background

A search engine answers a query from an index, which a crawler builds by fetching documents. Documents change at very
different rates, and a crawler that visits all of them in turn spends most of its effort on pages that nobody asks for.

## Summary

The search engine described here keeps a demand score for each document, and has the crawler return first to documents
that are both wanted and likely to have changed.

## Detailed description

A search engine 10 has an index 12 of documents, a ranker 14 and a crawler 16. The ranker 14 receives a query, and selects
a result from the index 12. A database 18 stores a demand score for each document. Whenever a document appears in a
result, the ranker 14 raises its demand score, by more if the document stands near the top. The demand score decays with
a half-life of one week, so that old interest fades.

A parser 20 computes a fingerprint of each fetched document. From the number of visits on which the fingerprint differed,
the search engine 10 estimates a change rate. A scheduler 22 orders a queue by the product of the demand score, the
change rate and the time since the last visit, and the crawler 16 fetches the document at the head of the queue. A
document whose demand score falls below a threshold moves to an archive, which is visited once a year.

## Claims

1. A search engine comprising: an index of documents; a ranker that selects a result for a query from the index, and
   raises a demand score of each document in the result; a database that stores the demand score and a change rate for
   each document; and a crawler that fetches the documents in an order that depends on the demand score and the change rate.
2. The search engine of claim 1, wherein the demand score decays over time.
3. The search engine of claim 1, further comprising a parser that computes a fingerprint of each fetched document.
4. The search engine of claim 2, wherein the change rate is estimated from the fingerprint.
5. The search engine of claim 1, wherein a document with a low demand score, such as an old notice, moves to an archive.
6. A method of refreshing an index, the method comprising: selecting a result for a query from the index; raising a
   demand score of a document in the result; and fetching the document again at a time that depends on the demand score.
7. The method of claim 8, further comprising estimating a change rate of the document.

## Abstract

A search engine keeps a demand score and a change rate for each document in its index. The demand score rises when the
document appears in a result. A crawler fetches first those documents that are most wanted and most likely to have changed.
`;
