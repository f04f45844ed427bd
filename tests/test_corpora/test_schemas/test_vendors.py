"""The same model-written reviews in vendors' layouts. Only the field names are the vendors'."""

import json
from types import SimpleNamespace

import pandas as pd
import planted
import pytest
from reading import read

REVIEWS = [
    SimpleNamespace(
        id=7_000 + n, text=row.text, stars=row.stars, sku=row.product_id, name=row.product_title,
        author=row.user_id, day=row.date, iso=f"{row.date:%Y-%m-%d}T00:00:00Z",
        epoch=int(row.date.timestamp()), reply="Thank you for taking the time to write to us",
    )
    for n, row in enumerate(planted.corpus([0.7, 0.4], each=15).itertuples())
]  # fmt: skip


def label(value):
    return {"label": str(value)}


def by_product(row, around):
    return [around(own[0], list(map(row, own))) for own in (REVIEWS[:15], REVIEWS[15:])]


# fmt: off
# By layout: what is found beside text, date and stars, and its rows or its JSON document.
TABLES = {
    "Play Console": ("product id", lambda r: {
        "Package Name": r.sku, "App Version Code": 12, "App Version Name": "2.1",
        "Reviewer Language": "en", "Device": "a52", "Review Submit Date and Time": r.iso,
        "Review Submit Millis Since Epoch": r.epoch * 1000, "Star Rating": r.stars,
        "Review Last Update Date and Time": "2024-01-01T00:00:00Z", "Review Title": "",
        "Review Text": r.text, "Developer Reply Text": r.reply,
        "Review Link": f"https://x.test/review-details?reviewId={r.id}&corpus=PUBLIC_REVIEWS"}),
    "Booking.com": ("product", lambda r: {
        "Hotel_Address": "1 Long Street Old Town Porto Portugal", "Average_Score": 7.7,
        "Review_Date": f"{r.day:%m/%d/%Y}", "Hotel_Name": r.name, "Reviewer_Nationality": "Peru",
        "Negative_Review": r.text if r.stars < 3 else "No Negative", "Reviewer_Score": 2 * r.stars,
        "Review_Total_Negative_Word_Counts": 9, "days_since_review": "3 days",
        "Positive_Review": r.text if r.stars > 3 else "No Positive"}),
    "Amazon books": ("product author", lambda r: {
        "Id": r.sku, "Title": r.name, "Price": 9, "User_id": r.author, "profileName": "Jo",
        "review/helpfulness": "1/2", "review/score": r.stars, "review/time": r.epoch,
        "review/summary": "", "review/text": r.text}),
    "Outscraper": ("product author id", lambda r: {
        "query": "inns", "name": r.name, "place_id": r.sku, "rating": 4.2, "reviews": 310,
        "review_id": r.id, "author_title": r.author, "author_id": r.author, "review_text": r.text,
        "owner_answer": r.reply, "review_rating": r.stars, "review_timestamp": r.epoch,
        "review_datetime_utc": f"{r.day:%m/%d/%Y %H:%M:%S}", "review_likes": 0}),
    "Sephora": ("product author", lambda r: {
        "author_id": r.author, "rating": r.stars, "is_recommended": 1, "helpfulness": 0.75,
        "total_feedback_count": 4, "total_neg_feedback_count": 1, "total_pos_feedback_count": 3,
        "submission_time": r.iso[:10], "review_text": r.text, "review_title": "",
        "product_id": r.sku, "product_name": r.name, "brand_name": "Lark"}),
    "Drugs.com": ("product", lambda r: {
        "uniqueID": r.id, "drugName": r.name, "condition": "Cough", "review": r.text,
        "rating": 2 * r.stars, "date": f"{r.day:%d-%b-%y}", "usefulCount": 3}),
    "Olist": ("id", lambda r: {
        "review_id": r.id, "order_id": r.id + 99, "review_score": r.stars,
        "review_comment_title": "", "review_comment_message": r.text,
        "review_creation_date": r.day, "review_answer_timestamp": "2024-01-01 10:00:00"}),
    "Rotten Tomatoes": ("author", lambda r: {
        "rotten_tomatoes_link": r.sku, "critic_name": r.author, "top_critic": False,
        "publisher_name": "The Post", "review_type": "Fresh", "review_score": f"{r.stars}/5",
        "review_date": r.iso[:10], "review_content": r.text}),
    "An Amazon scraper": ("product author id", lambda r: {
        "id": f"a{r.id}", "review_date": r.day, "ASIN": r.sku, "helpful_counts": 0,
        "product_title": r.name, "review_content": r.text, "review_score": r.stars,
        "review_title": "", "reviewer": r.author, "verified": True}),
}
DOCUMENTS = {
    "Google Business Profile": ("author id", {"averageRating": 4.1, "reviews": [{
        "reviewId": r.id, "reviewer": {"displayName": r.author}, "comment": r.text,
        "starRating": "FIVE" if r.stars > 3 else "ONE", "createTime": r.iso,
        "updateTime": r.iso, "reviewReply": {"comment": r.reply}} for r in REVIEWS]}),
    "Google Places": ("product author", by_product(
        lambda r: {"author_name": r.author, "rating": r.stars, "text": r.text, "time": r.epoch,
                   "relative_time_description": "a month ago"},
        lambda r, own: {"status": "OK", "result": {"name": r.name, "rating": 4, "reviews": own}})),
    "Google Places (New)": ("product author id", {"places": by_product(
        lambda r: {"name": f"places/{r.sku}/reviews/{r.id}", "rating": r.stars,
                   "text": {"text": r.text, "languageCode": "en"}, "publishTime": r.iso,
                   "originalText": {"text": r.text, "languageCode": "en"},
                   "authorAttribution": {"displayName": r.author, "uri": "https://x.test"}},
        lambda r, own: {"name": f"places/{r.sku}", "id": r.sku, "rating": 4.2, "reviews": own,
                        "displayName": {"text": r.name, "languageCode": "en"}})}),
    "Google Play API": ("id", {"reviews": [{
        "reviewId": r.id, "authorName": r.author, "comments": [{"userComment": {
            "text": r.text, "lastModified": {"seconds": str(r.epoch), "nanos": 0},
            "starRating": r.stars, "thumbsUpCount": 3, "thumbsDownCount": 1}}]} for r in REVIEWS]}),
    "Trustpilot": ("product author id", {"links": [{"href": "x"}], "reviews": [{
        "id": f"a{r.id}", "consumer": {"id": r.author, "displayName": "Jo"}, "stars": r.stars,
        "businessUnit": {"id": r.sku, "displayName": r.name}, "title": "", "text": r.text,
        "createdAt": r.iso, "updatedAt": None, "companyReply": {"text": r.reply}}
        for r in REVIEWS]}),
    "Steam": ("author id", {"success": 1, "query_summary": {"review_score": 8}, "reviews": [{
        "recommendationid": r.id, "author": {"steamid": r.author, "num_reviews": 3},
        "review": r.text, "timestamp_created": r.epoch, "timestamp_updated": r.epoch,
        "voted_up": r.stars > 3, "weighted_vote_score": 0.5} for r in REVIEWS]}),
    "App Store Connect": ("author id", {"meta": {"paging": {"total": 30}}, "data": [{
        "type": "customerReviews", "id": f"a{r.id}", "attributes": {
            "rating": r.stars, "title": "", "body": r.text, "reviewerNickname": r.author,
            "createdDate": r.iso, "territory": "USA"}} for r in REVIEWS]}),
    "App Store feed": ("author id", {"feed": {
        "author": {"name": label("iTunes Store")}, "title": label("iTunes Store: Customer Reviews"),
        "id": label("https://x.test"), "updated": label("2024-01-01T00:00:00Z"), "entry": [{
            "author": {"name": label(r.author), "label": ""}, "updated": label(r.iso),
            "im:rating": label(r.stars), "im:version": label("2.1"), "id": label(r.id),
            "title": label(""), "content": label(r.text) | {"attributes": {"type": "text"}},
            "im:voteSum": label(0), "im:voteCount": label(0)} for r in REVIEWS]}}),
    "Outscraper API": ("product", {"id": "job-4", "status": "Success", "data": [by_product(
        lambda r: {"author_title": r.author, "review_rating": r.stars, "review_text": r.text,
                   "review_datetime_utc": str(r.day), "owner_answer": r.reply},
        lambda r, own: {"name": r.name, "reviews_data": own})]}),
    "Bazaarvoice": ("product author id", {"Limit": 100, "Locale": "en_US", "Results": [{
        "Id": str(r.id), "ProductId": r.sku, "AuthorId": r.author, "UserNickname": "Jo",
        "Rating": r.stars, "RatingRange": 5, "IsRecommended": True, "Title": None,
        "ReviewText": r.text, "SubmissionTime": r.iso, "SubmissionId": "s", "Pros": None,
        "LastModificationTime": r.iso, "Helpfulness": 0.75, "TotalFeedbackCount": 4,
        "TotalPositiveFeedbackCount": 3, "TotalNegativeFeedbackCount": 1}
        for r in REVIEWS]}),
    "WooCommerce": ("product author id", [{
        "id": r.id, "date_created": r.iso[:-1], "date_created_gmt": r.iso[:-1],
        "product_id": r.sku, "product_name": r.name, "status": "approved", "reviewer": r.author,
        "reviewer_email": f"{r.author}@x.test", "review": r.text, "rating": r.stars,
        "reviewer_avatar_urls": {"24": "https://x.test"}, "_links": {"self": [{"href": "x"}]}}
        for r in REVIEWS]),
    "Etsy": ("product author", {"count": 30, "results": [{
        "shop_id": 4, "listing_id": r.sku, "transaction_id": r.id, "buyer_user_id": r.author,
        "rating": r.stars, "review": r.text, "language": "en", "create_timestamp": r.epoch,
        "created_timestamp": r.epoch, "update_timestamp": r.epoch} for r in REVIEWS]}),
    "Tripadvisor": ("product author id", {"data": [{
        "id": r.id, "lang": "en", "location_id": r.sku, "published_date": r.iso,
        "rating": r.stars, "helpful_votes": 0, "rating_image_url": "https://x.test",
        "text": r.text, "title": "", "travel_date": "2022-12-31",
        "user": {"username": r.author, "user_location": {"id": "5", "name": "Oslo"}},
        "subratings": {"0": {"name": "RATE_VALUE", "value": 4}}} for r in REVIEWS]}),
}
# fmt: on


def exported(file, layout):
    content = (TABLES | DOCUMENTS)[layout][1]
    if layout in TABLES:
        return read(file("a.csv", pd.DataFrame(map(content, REVIEWS)).to_csv(index=False)))
    return read(file("a.json", json.dumps(content)))


@pytest.mark.parametrize("layout", TABLES | DOCUMENTS)
def test_a_vendors_layout_is_read_without_help(file, layout):
    has, table = (TABLES | DOCUMENTS)[layout][0], exported(file, layout)
    wanted = [[review.text, review.day, review.stars] for review in REVIEWS]
    assert table[["text", "date", "stars"]].to_numpy().tolist() == wanted
    products = set(table["product_id"] + table["product_title"]) - {""}
    found = len(products), table["user_id"].nunique(), table["review_id"].nunique()
    assert found == (2 * ("product" in has), *(30 if one in has else 1 for one in ("author", "id")))


@pytest.mark.parametrize("layout", ["Bazaarvoice", "Sephora", "Google Play API"])
def test_votes_are_counts(file, layout):
    votes = exported(file, layout)[["helpful_votes", "total_votes"]]
    assert votes.drop_duplicates().to_numpy().tolist() == [[3, 4]]


def test_a_ratio_is_never_taken_for_votes():
    table = read(pd.DataFrame({"text": "x", "Helpfulness": [1, 0.5, 0]}))
    assert table["helpful_votes"].isna().all()


@pytest.mark.parametrize("places", [1, 2])
@pytest.mark.parametrize("masked", ["", "id", "name"])
def test_a_place_is_called_by_its_display_name(file, places, masked):
    found = DOCUMENTS["Google Places (New)"][1]["places"][:places]
    found = [{key: value for key, value in one.items() if key != masked} for one in found]
    table = read(file("a.json", json.dumps({"places": found} if places > 1 else found[0])))
    assert table["product_title"].tolist() == [review.name for review in REVIEWS[: 15 * places]]
    if masked != "name":
        ids = [("places/" if masked else "") + review.sku for review in REVIEWS[: 15 * places]]
        assert table["product_id"].tolist() == ids


@pytest.mark.parametrize(
    "link",
    [
        "http://x.test/console/app/2/user-feedback/review-details?reviewId=gp%3AA1&corpus=PUBLIC",
        "https://x.test/apps/publish?account=1#ReviewDetailsPlace:p=org.app&reviewid=gp:A1",
        "https://x.test/apps/publish/?dev_acc=1#ReviewPlace:id=org.app&reviewid=gp:A1",
        "https://x.test/apps/publish/?dev_acc=1#ReviewPlace:id=gp:A1",
    ],
)
def test_play_consoles_id_is_inside_the_link(link):
    table = read(pd.DataFrame({"Review Text": ["Good", ""], "Review Link": [link, ""]}))
    assert table["review_id"].tolist() == ["gp:A1", ""]
