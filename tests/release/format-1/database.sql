--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: contract; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.contract (
    id character varying NOT NULL COLLATE pg_catalog."C",
    region character varying NOT NULL COLLATE pg_catalog."C",
    status character varying NOT NULL COLLATE pg_catalog."C",
    margin numeric,
    file text,
    supplier_id character varying COLLATE pg_catalog."C"
);


--
-- Name: contract_tag; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.contract_tag (
    contract_id character varying NOT NULL COLLATE pg_catalog."C",
    tag_id bigint NOT NULL
);


--
-- Name: delivery; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.delivery (
    id uuid NOT NULL,
    crates bigint NOT NULL,
    contract_id character varying NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT some_crates CHECK ((crates > 0))
);


--
-- Name: ontofn_actions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_actions (
    number bigint NOT NULL,
    id text NOT NULL,
    action text NOT NULL,
    "user" text,
    applied_at timestamp with time zone NOT NULL,
    parameters text NOT NULL,
    output text NOT NULL,
    warnings text NOT NULL,
    code text,
    diffs text NOT NULL,
    counts text NOT NULL
);


--
-- Name: ontofn_actions_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.ontofn_actions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: ontofn_actions_number_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.ontofn_actions_number_seq OWNED BY public.ontofn_actions.number;


--
-- Name: ontofn_batch_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_batch_items (
    batch text NOT NULL,
    "position" bigint NOT NULL,
    key text NOT NULL,
    status text NOT NULL,
    id text,
    error text
);


--
-- Name: ontofn_batches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_batches (
    id text NOT NULL,
    action text NOT NULL,
    "user" text,
    each text NOT NULL,
    parameters text NOT NULL,
    fingerprint text NOT NULL,
    key text,
    size bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    closed_at timestamp with time zone
);


--
-- Name: ontofn_blobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_blobs (
    sha256 text NOT NULL,
    size_bytes bigint NOT NULL,
    name text,
    content bytea
);


--
-- Name: ontofn_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_changes (
    action_number bigint NOT NULL,
    "position" integer NOT NULL,
    kind text NOT NULL,
    type text NOT NULL,
    key text NOT NULL,
    before text,
    after text
);


--
-- Name: ontofn_format; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_format (
    version integer NOT NULL
);


--
-- Name: ontofn_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_keys (
    "user" text NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    id text,
    remarks text NOT NULL,
    used_at timestamp with time zone NOT NULL
);


--
-- Name: ontofn_loose_files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_loose_files (
    name text NOT NULL,
    since timestamp with time zone
);


--
-- Name: ontofn_proposals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_proposals (
    id text NOT NULL,
    action text NOT NULL,
    "user" text,
    submitted_at timestamp with time zone NOT NULL,
    status text NOT NULL,
    decided_by text,
    decided_at timestamp with time zone,
    reason text,
    approvers text NOT NULL,
    files text NOT NULL,
    plan text NOT NULL
);


--
-- Name: ontofn_sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_sessions (
    sha256 text NOT NULL,
    token_id text,
    "user" text,
    issued_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: ontofn_tables; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_tables (
    name text NOT NULL,
    definition text NOT NULL
);


--
-- Name: ontofn_tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_tokens (
    sha256 text NOT NULL,
    id text NOT NULL,
    "user" text,
    issued_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone
);


--
-- Name: ontofn_turns; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_turns (
    number bigint NOT NULL,
    claims text NOT NULL,
    expires double precision NOT NULL
);


--
-- Name: ontofn_turns_number_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.ontofn_turns_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: ontofn_turns_number_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.ontofn_turns_number_seq OWNED BY public.ontofn_turns.number;


--
-- Name: ontofn_uploads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ontofn_uploads (
    id text NOT NULL,
    "user" text,
    file text NOT NULL,
    size_bytes bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


--
-- Name: sample; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sample (
    id character varying NOT NULL COLLATE pg_catalog."C",
    text character varying COLLATE pg_catalog."C",
    short_text character varying(8),
    whole bigint,
    small_whole integer,
    fraction double precision,
    exact numeric,
    money numeric(10,2),
    flag boolean,
    day date,
    moment timestamp with time zone,
    uuid uuid,
    grade character varying,
    side character varying,
    texts jsonb,
    wholes jsonb,
    fractions jsonb,
    exacts jsonb,
    flags jsonb,
    days jsonb,
    moments jsonb,
    uuids jsonb,
    grades jsonb,
    parcels jsonb,
    parcel jsonb,
    size jsonb,
    origin jsonb,
    media text,
    attachment text
);


--
-- Name: supplier; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.supplier (
    id character varying NOT NULL COLLATE pg_catalog."C",
    name character varying NOT NULL COLLATE pg_catalog."C",
    since date,
    credit numeric
);


--
-- Name: tag; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tag (
    id bigint NOT NULL,
    name character varying NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: tag_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.tag_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: tag_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.tag_id_seq OWNED BY public.tag.id;


--
-- Name: ontofn_actions number; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_actions ALTER COLUMN number SET DEFAULT nextval('public.ontofn_actions_number_seq'::regclass);


--
-- Name: ontofn_turns number; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_turns ALTER COLUMN number SET DEFAULT nextval('public.ontofn_turns_number_seq'::regclass);


--
-- Name: tag id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tag ALTER COLUMN id SET DEFAULT nextval('public.tag_id_seq'::regclass);


--
-- Data for Name: contract; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.contract VALUES ('uk-1', 'UK', 'draft', 1.0, NULL, NULL);
INSERT INTO public.contract VALUES ('uk-2', 'UK', 'draft', 2.0, NULL, NULL);
INSERT INTO public.contract VALUES ('jp-2', 'JP', 'draft', NULL, NULL, NULL);
INSERT INTO public.contract VALUES ('eu-1', 'EU', 'signed', 9.5, '{"sha256":"3501118b1a055d8f3e1773bdfd7ab8900d93966d5d01fc822ff4a0cddac3db52","filename":"terms.docx","size_bytes":801,"media_type":"application/vnd.openxmlformats-officedocument.wordprocessingml.document"}', 'acme');
INSERT INTO public.contract VALUES ('nz-1', 'NZ', 'sent', 1.0, NULL, NULL);
INSERT INTO public.contract VALUES ('nz-2', 'NZ', 'sent', 2.0, NULL, NULL);
INSERT INTO public.contract VALUES ('us-1', 'US', 'draft', 1.5, NULL, NULL);
INSERT INTO public.contract VALUES ('us-2', 'US', 'draft', 2.5, NULL, NULL);
INSERT INTO public.contract VALUES ('jp-1', 'JP', 'draft', 1.5, NULL, NULL);
INSERT INTO public.contract VALUES ('eu-2', 'EU', 'sent', 10.25, '{"sha256":"24d80f97ef79d931a94bfb286e08526e3ff0034dc63564069e12c5112b7d870e","filename":"prices.xlsx","size_bytes":4895,"media_type":"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}', 'acme');


--
-- Data for Name: contract_tag; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.contract_tag VALUES ('eu-1', 1);
INSERT INTO public.contract_tag VALUES ('eu-1', 2);


--
-- Data for Name: delivery; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ontofn_actions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_actions VALUES (1, '67d6b61a3e36', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.666757+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\n\nmoment = datetime.datetime(2026, 1, 31, 9, 0, 0, 123456, datetime.UTC)\nuuid = \"12345678-9abc-4def-8123-456789abcdef\"\nparcel = {\"label\": \"Box\", \"price\": Decimal(\"2.50\"), \"sent\": date(2026, 2, 1)}\nupload = client.ontology.media.upload_media\nedits.objects.Sample.create(\n    \"full\", text=\"Th\\u00e9 ''vert''\\n\\\\ \\U0001f375\", short_text=\"007\", whole=2**63 - 1,\n    small_whole=-(2**31), fraction=0.1, exact=Decimal(\"12345678901234567890.10\"), money=\"9.5\",\n    flag=True, day=date(2026, 1, 31), moment=moment, uuid=uuid, grade=\"FINE\", side=\"left\",\n    texts=[\"a\", \"\\u00e9\"], wholes=[1, 2**63 - 1], fractions=[0.1, 2.0], exacts=[Decimal(\"1.10\")],\n    flags=[True, False], days=[date(2026, 1, 31)], moments=[moment], uuids=[uuid],\n    grades=[\"COARSE\"], parcels=[parcel | {\"sent\": None}], parcel=parcel,\n    size={\"width\": 3, \"height\": 1.5}, origin={\"country\": \"Kenya\", \"grade\": \"coarse\"},\n    media=upload(b\"\\x00\\xff bytes\", \"raw.bin\"), attachment=upload(b\"A note\", \"note.txt\"),\n)\nedits.objects.Sample.create(\n    \"zero\", text=\"\", whole=0, fraction=0.0, exact=Decimal(0), flag=False, texts=[]\n)\nedits.objects.Sample.create(\"none\")\n"}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects

moment = datetime.datetime(2026, 1, 31, 9, 0, 0, 123456, datetime.UTC)
uuid = "12345678-9abc-4def-8123-456789abcdef"
parcel = {"label": "Box", "price": Decimal("2.50"), "sent": date(2026, 2, 1)}
upload = client.ontology.media.upload_media
edits.objects.Sample.create(
    "full", text="Th\u00e9 ''vert''\n\\ \U0001f375", short_text="007", whole=2**63 - 1,
    small_whole=-(2**31), fraction=0.1, exact=Decimal("12345678901234567890.10"), money="9.5",
    flag=True, day=date(2026, 1, 31), moment=moment, uuid=uuid, grade="FINE", side="left",
    texts=["a", "\u00e9"], wholes=[1, 2**63 - 1], fractions=[0.1, 2.0], exacts=[Decimal("1.10")],
    flags=[True, False], days=[date(2026, 1, 31)], moments=[moment], uuids=[uuid],
    grades=["COARSE"], parcels=[parcel | {"sent": None}], parcel=parcel,
    size={"width": 3, "height": 1.5}, origin={"country": "Kenya", "grade": "coarse"},
    media=upload(b"\x00\xff bytes", "raw.bin"), attachment=upload(b"A note", "note.txt"),
)
edits.objects.Sample.create(
    "zero", text="", whole=0, fraction=0.0, exact=Decimal(0), flag=False, texts=[]
)
edits.objects.Sample.create("none")
', '[]', '{"Sample":{"create":3}}');
INSERT INTO public.ontofn_actions VALUES (2, '090d4000db0d', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.744153+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\n\ncreate = edits.objects.Contract.create\nedits.objects.Supplier.create(\"acme\", name=\"Acme\")\nsigned, urgent = edits.objects.Tag.create(name=\"signed\"), edits.objects.Tag.create(name=\"urgent\")\ncreate(\"eu-1\", region=\"EU\", margin=\"9.5\", supplier_id=\"acme\").tags.add(signed)\ncreate(\"eu-2\", region=\"EU\", margin=\"10.25\", supplier_id=\"acme\").tags.add(urgent)\nfor region in (\"US\", \"UK\", \"JP\", \"NZ\"):\n    create(f\"{region.lower()}-1\", region=region, margin=\"1.0\")\n    create(f\"{region.lower()}-2\", region=region, margin=None if region == \"JP\" else \"2.0\")\ncreate(\"gone\", region=\"CA\", supplier_id=\"acme\").tags.add(signed)\nedits.objects.Delivery.create(\"00000000-0000-4000-8000-000000000001\", crates=3, contract_id=\"gone\")\n"}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects

create = edits.objects.Contract.create
edits.objects.Supplier.create("acme", name="Acme")
signed, urgent = edits.objects.Tag.create(name="signed"), edits.objects.Tag.create(name="urgent")
create("eu-1", region="EU", margin="9.5", supplier_id="acme").tags.add(signed)
create("eu-2", region="EU", margin="10.25", supplier_id="acme").tags.add(urgent)
for region in ("US", "UK", "JP", "NZ"):
    create(f"{region.lower()}-1", region=region, margin="1.0")
    create(f"{region.lower()}-2", region=region, margin=None if region == "JP" else "2.0")
create("gone", region="CA", supplier_id="acme").tags.add(signed)
edits.objects.Delivery.create("00000000-0000-4000-8000-000000000001", crates=3, contract_id="gone")
', '[]', '{"Supplier":{"create":1},"Tag":{"create":2},"Contract":{"create":11,"link":3},"Delivery":{"create":1}}');
INSERT INTO public.ontofn_actions VALUES (3, '0e905a8cc456', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.772463+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\nedits.objects.Supplier.edit(\"acme\").since = \"2020-05-01\""}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects
edits.objects.Supplier.edit("acme").since = "2020-05-01"', '[]', '{"Supplier":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (4, '3bbc01e2b698', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.818105+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\nedits.objects.Contract.edit(\"eu-1\").tags.add(2)"}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects
edits.objects.Contract.edit("eu-1").tags.add(2)', '[]', '{"Contract":{"link":1}}');
INSERT INTO public.ontofn_actions VALUES (5, 'd95c56f53d31', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.858596+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\nedits.objects.Contract.edit(\"eu-2\").tags.remove(2)"}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects
edits.objects.Contract.edit("eu-2").tags.remove(2)', '[]', '{"Contract":{"unlink":1}}');
INSERT INTO public.ontofn_actions VALUES (6, 'c15d5874217e', 'execute_code_with_edits', NULL, '2026-12-26 20:38:23.940089+09', '{"code":"edits = client.ontology.edits(); objects = client.ontology.objects\nedits.objects.Contract.delete(\"gone\")"}', '', '[]', 'edits = client.ontology.edits(); objects = client.ontology.objects
edits.objects.Contract.delete("gone")', '[]', '{"Contract":{"delete":1,"unlink":1},"Delivery":{"delete":1}}');
INSERT INTO public.ontofn_actions VALUES (7, '0f4ff611e4dd', 'import', NULL, '2026-12-26 20:38:25.658304+09', '{"type":"Supplier","source":"suppliers.csv"}', '', '[]', NULL, '[]', '{"Supplier":{"create":1}}');
INSERT INTO public.ontofn_actions VALUES (8, 'd48c8efc3a33', 'upload', NULL, '2026-12-26 20:38:26.254321+09', '{"type":"Contract","key":"eu-1","property":"file","file":"terms.docx"}', '', '[]', NULL, '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (9, 'ac14c99da5aa', 'upload', NULL, '2026-12-26 20:38:26.431112+09', '{"type":"Contract","key":"eu-2","property":"file","file":"prices.xlsx"}', '', '[]', NULL, '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (10, '1a028f99ddc8', 'set_status', 'clerk', '2026-12-26 20:38:26.631055+09', '{"contract":"eu-2","status":"sent"}', '', '[]', '@function
def set_status(contract: Contract, status: str) -> list[OntologyEdit]:
    """Set the status of a contract."""
    return changed(contract, "status", status)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (11, 'bce06f3c081a', 'set_status', NULL, '2026-12-26 20:38:26.717+09', '{"contract":"us-1","status":"lost"}', '', '[]', '@function
def set_status(contract: Contract, status: str) -> list[OntologyEdit]:
    """Set the status of a contract."""
    return changed(contract, "status", status)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (12, '35ee79d86c07', 'undo', NULL, '2026-12-26 20:38:26.800711+09', '{"id":"bce06f3c081a","action":"set_status"}', '', '[]', NULL, '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (13, '5c209ec7b3b5', 'set_status', NULL, '2026-12-26 20:38:26.876625+09', '{"contract":"us-2","status":"lost"}', '', '[]', '@function
def set_status(contract: Contract, status: str) -> list[OntologyEdit]:
    """Set the status of a contract."""
    return changed(contract, "status", status)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (14, 'f0beda1c5431', 'undo', NULL, '2026-12-26 20:38:27.094451+09', '{"id":"5c209ec7b3b5","action":"set_status"}', '', '[]', NULL, '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (15, '99a003adefbd', 'add_supplier', NULL, '2026-12-26 20:38:27.145022+09', '{"id":"cask","name":"Cask","since":"2026-03-01","credit":"1.10"}', 'Added Cask
', '[]', '@function(edits=[Supplier])
def add_supplier(id: str, name: str, since: date, credit: Decimal) -> list[OntologyEdit]:
    """Create a supplier."""
    edits = FoundryClient().ontology.edits()
    edits.objects.Supplier.create(id, name=name, since=since, credit=credit)
    print("Added", name)
    return edits.get_edits()
', '[]', '{"Supplier":{"create":1}}');
INSERT INTO public.ontofn_actions VALUES (16, 'c134e5f54287', 'set_status', NULL, '2026-12-26 20:38:27.193699+09', '{"contract":"eu-1","status":"signed"}', '', '[]', '@function
def set_status(contract: Contract, status: str) -> list[OntologyEdit]:
    """Set the status of a contract."""
    return changed(contract, "status", status)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (17, '4ce909159213', 'set_statuses', NULL, '2026-12-26 20:38:27.291379+09', '{"contracts":["nz-1","nz-2"],"status":"sent"}', '', '[]', '@function
def set_statuses(contracts: ContractObjectSet, status: str) -> list[OntologyEdit]:
    """Set the status of several contracts."""
    return [edit for each in contracts for edit in changed(each, "status", status)]
', '[]', '{"Contract":{"edit":2}}');
INSERT INTO public.ontofn_actions VALUES (20, 'ce71d47beeba', 'raise_margin', NULL, '2026-12-26 20:38:27.605867+09', '{"by":"0.5","contract":"jp-1"}', '', '[]', '@function
def raise_margin(contract: Contract, by: Decimal) -> list[OntologyEdit]:
    """Add to the margin of a contract, which must have one."""
    if contract.margin is None:
        raise UserFacingError("It has no margin.")
    return changed(contract, "margin", contract.margin + by)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (21, '7f5a412a2be0', 'reword', 'clerk', '2026-12-26 20:38:28.136972+09', '{"contract":"eu-2","old":"Green","new":"Black"}', 'Acme 2.0 19.75
[''eu-2'', ''eu-1'']
[''signed'', ''urgent'']
2
', '[]', '@function
def reword(contract: Contract, old: str, new: str) -> list[OntologyEdit]:
    """Replace words in a contract''s file, once that is approved, after reads of several kinds."""
    objects, p = FoundryClient().ontology.objects, Contract.object_type
    near = objects.Contract.where((p.region == "EU") & (p.id.in_(["eu-1"]) | ~p.margin.is_null()))
    print(contract.supplier().name, near.count().compute(), near.sum(p.margin).compute())
    print([each.id for each in near.order_by(p.margin.desc()).take(5)])
    print([each.name for each in near.search_around_tags().iterate()])
    print(len(near.group_by(p.status.exact()).count().compute().data))
    return changed(contract, "file", documents.replace(contract.file, {old: new}))
', '[{"type":"Contract","key":"eu-2","property":"file","filename":"prices.xlsx","changes":[{"address":"Sheet!A1","before":"Green tea","after":"Black tea"}],"more_changes":0,"losses":[],"derived_from":null}]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (18, '45faacfbb8f3', 'raise_margin', NULL, '2026-12-26 20:38:27.414444+09', '{"by":"0.5","contract":"us-1"}', '', '[]', '@function
def raise_margin(contract: Contract, by: Decimal) -> list[OntologyEdit]:
    """Add to the margin of a contract, which must have one."""
    if contract.margin is None:
        raise UserFacingError("It has no margin.")
    return changed(contract, "margin", contract.margin + by)
', '[]', '{"Contract":{"edit":1}}');
INSERT INTO public.ontofn_actions VALUES (19, 'a7741337fe08', 'raise_margin', NULL, '2026-12-26 20:38:27.470701+09', '{"by":"0.5","contract":"us-2"}', '', '[]', '@function
def raise_margin(contract: Contract, by: Decimal) -> list[OntologyEdit]:
    """Add to the margin of a contract, which must have one."""
    if contract.margin is None:
        raise UserFacingError("It has no margin.")
    return changed(contract, "margin", contract.margin + by)
', '[]', '{"Contract":{"edit":1}}');


--
-- Data for Name: ontofn_batch_items; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_batch_items VALUES ('03d924b14925', 0, '"us-1"', 'done', '45faacfbb8f3', NULL);
INSERT INTO public.ontofn_batch_items VALUES ('03d924b14925', 1, '"us-2"', 'done', 'a7741337fe08', NULL);
INSERT INTO public.ontofn_batch_items VALUES ('9cc6c977b847', 0, '"jp-1"', 'done', 'ce71d47beeba', NULL);
INSERT INTO public.ontofn_batch_items VALUES ('9cc6c977b847', 1, '"jp-2"', 'failed', NULL, 'It has no margin.');
INSERT INTO public.ontofn_batch_items VALUES ('1cbbffcfd1bd', 0, '"uk-1"', 'done', '3530c15bad8c', NULL);
INSERT INTO public.ontofn_batch_items VALUES ('1cbbffcfd1bd', 1, '"uk-2"', 'done', 'a0d4fd0ed55a', NULL);


--
-- Data for Name: ontofn_batches; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_batches VALUES ('03d924b14925', 'raise_margin', NULL, 'contract', '{"by": "0.5"}', '63df52740139b7391605553738bde714de1780b2207cbd1fd6bb3470c5b318d6', 'batch', 2, '2026-12-26 20:38:27.308702+09', '2026-12-26 20:38:27.512674+09');
INSERT INTO public.ontofn_batches VALUES ('9cc6c977b847', 'raise_margin', NULL, 'contract', '{"by": "0.5"}', 'a58f64946ffc9176c4c13f828343c89acc958c174233bc29763a2fc6915f1da2', NULL, 2, '2026-12-26 20:38:27.529713+09', NULL);
INSERT INTO public.ontofn_batches VALUES ('1cbbffcfd1bd', 'archive', NULL, 'contract', '{}', '02a9a38ad19e5d10a9b81de4ec7ce8a8f3efd135bac20e0576b4e09750873fd2', NULL, 2, '2026-12-26 20:38:27.669723+09', '2026-12-26 20:38:27.800496+09');


--
-- Data for Name: ontofn_blobs; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_blobs VALUES ('b00c6e4be222eebfcf5b147c533f5935dff18a6278532db23013c5a76d03e8a3', 8, NULL, '\x00ff206279746573');
INSERT INTO public.ontofn_blobs VALUES ('d265b9da9eeb6dc1f4a2e3bb031f67a22170f87a08f63325b5192394f7f04c3d', 6, NULL, '\x41206e6f7465');
INSERT INTO public.ontofn_blobs VALUES ('3501118b1a055d8f3e1773bdfd7ab8900d93966d5d01fc822ff4a0cddac3db52', 801, NULL, '\x504b0304140000000800bb5c9a5d640a01dbbf00000041010000130000005b436f6e74656e745f54797065735d2e786d6c9590b98ec2400c867b9e229a1611230a0a446880162878016be22423e6d2d85c6f8fc3ae526cb7a5fd1f9fe5edf59d89ab57f0911b3388e40d00db8102729d324555ba54028a8ea5878cf6863dc16ab95c834d5128ca42c60eb39b6d0fd4e1dd4b757ce99e5d8a8d29e4d954fb1fe7086b0ce6ec9d45511d1eb1fd8359fc226a4d7e3d3cb8cc73351850c4f941a5b896aa0b163961d03e78a6d2429bec3d28a31e9db3ff0053d7394b537e6ccb25596276b10fbe9e94802e4e87c0f773bb0f504b0304140000000800bb5c9a5d2d11b5df8b000000f30000000b0000005f72656c732f2e72656c738d8fbd0ec2201485f73e05b90fd05b1d1c0c7472e9daf405085c0ab1fc0430eadbcbe0508d83e3f9c97772f84c9bac2e86625d2aece1b75004d85ad319b1284b5e963e260a2d31317b599bcc2b26a9ae72253c0ec309f39e0163c7f75036690179d20760cb33d13ff0688c537489eae629d41f1b5f0de8169957aa02ee316bd46fbb6f58c091e3c7c7f105504b0304140000000800bb5c9a5d906e87e47f000000a600000011000000776f72642f646f63756d656e742e786d6c358e410a03211004ef7985ec035649200731be215f306a566167149d60fc7d54c8a5e8a66868d5a44bf6031e897de1c42adb630b4459725e6df060ea9eb2c7e1dea980a151cbc15b2a2e97647dad110f38f955883b071371d3aac957725d5f46c8b39509d24fd3598b1422b29b60cef4ba2b3ec56459cc8b6b3dc3ff99fe01504b01021403140000000800bb5c9a5d640a01dbbf000000410100001300000000000000000000008001000000005b436f6e74656e745f54797065735d2e786d6c504b01021403140000000800bb5c9a5d2d11b5df8b000000f30000000b00000000000000000000008001f00000005f72656c732f2e72656c73504b01021403140000000800bb5c9a5d906e87e47f000000a60000001100000000000000000000008001a4010000776f72642f646f63756d656e742e786d6c504b05060000000003000300b9000000520200000000');
INSERT INTO public.ontofn_blobs VALUES ('65191b26bbfa318dbf2985c53bb0b699827847817bd1974015e21ee4f26e3566', 4837, NULL, '\x504b0304140000000800bb5c9a5d46c74d4895000000cd00000010000000646f6350726f70732f6170702e786d6c4dcf4d0bc2300c06e0bf5276b7998a1ea40e443d8a9ebccf2e7585b6296d84faefed043f6e7979c81ba22e892226b69845f12ee46d3332c70d40d623fa3ecbcaa18aa1e47bae31dd818cb11a0fa41f1e03c3a26dd78085310c38cce2b7b0e9d42e466775cf964277b23a5126c3e258343ab1271fabdc1c0a10e77a253e8b134b39972b05ff8b53cb15539ee6ca6ffc6405bf07ba17504b0304140000000800bb5c9a5d9d1e37b1ee0000002b02000011000000646f6350726f70732f636f72652e786d6ccd92c14ac43010865f45726fa769b542e8f6a27852105c50bc85647637d8a4211969f7ed4de36e17d107f098993fdf7c03d3292fd418f0398c1e03198c57b31d5c14ca6fd881c80b80a80e68652c53c2a5e66e0c56527a863d78a93ee41ea1aeaa162c92d492242cc0c2af44d6775a091550d2184e78ad56bcff0c4386690538a045471178c981f5cb447f9c870e2e800546186cfc2ea05e89b9fa273677809d9273346b6a9aa6726a722eedc0e1ede9f125af5b1817493a85e95734828e1e37ec3cf9b5b9bbdf3eb0beaeeab6e07551b75bce45732b6eaedf17d71f7e17613b6ab333ffd8f82cd877f0eb2efa2f504b0304140000000800bb5c9a5d995c9c23100600009c27000013000000786c2f7468656d652f7468656d65312e786d6ced5a5b73da38147eefafd07867f66d0bc63681b6b413736976dbb49984ed4e1f8511588d6c796491847fbf473610cb960ded924dba9b3c042ce9fbce4547e7e83879f3ee2e62e8868894f27860d92fdbd6bbb72fdee057322411413019a7aff0c00aa54c5eb55a6900c3387dc91312c3dc828b084b7814cbd65ce05b1a2f23d6eab4dbdd5684696ca1184764607d5e2c6840d054515a6f5f20b4e51f33f815cb548d65a30113574126b988b4f2f96cc5fcdade3e65cfe93a1d32816e301b58207fce6fa7e44e5a88e154c2c4c06a673f566bc7d1d2488082c97d9405ba49f6a3d31508320d3b3a9d58ce767cf6c4ed9f8ccada74346d1ae0e3f17838b6cbd28b701c04e051bb9ec29df46cbfa44109b4a369d064d8f6daae91a6aa8d534fd3f77ddfeb9b689c0a8d5b4fd36b77ddd38e89c6add0780dbef14f87c3ae89c6abd074eb692627fdae6ba4e916684246e3eb7a1215b5e540d32000587076d6ccd203965e29fa75941ad91dbbdd415cf058ee398911fec6c504d669d219963446729d90050e0037c4d14c507caf41b68ae0c292d25c90d6cf29b5501a089ac881f5478221c5dcaffdf597bbc9a4337a9d7d3ace6b947f69ab01a7edbb9bcf93fc73e8e49fa793d74d42ce70bc2c09f1fb235b6187276e3b13723a1c67427ccff6f691a52532cfeff90aeb4e3c671f5696b05dcfcfe49e8c7223bbddf6587df64f476e23d7a9c0b322d7944624459fc82dbae41138b5490d32133f089d86986a501c02a4093196a186f8b4c6ac11e0137db7be08c8df8d88f7ab6f9a3d57a15849da84f810461ae29c73e673d16cfb07a546d1f655bcdca3975815019718df34aa352cc5d67895c0f1ad9c3c1d1312cd940b06418697242612a9397e4d4813fe2ba5dafe9cd340f0942f24fa4a918f69b323a77426cde8331ac146af1b758768d23c7afe05f99c350a1c911b1d02671bb346218469bbf01eaf248e9aadc2112b423e6219361a72b51681b671a984605a12c6d1784ed2b411fc59ac35933e60c8eccd9175ced6910e11925e37423e62ce8b9011bf1e86384a9aeda2715804fd9e5ec349c1e882cb66fdb87e86d5336c2c8ef747d4174ae40f26a73fe9323407a39a5909bd84566a9faa87343ea81e320a05f1b91e3ee57a780a3796c6bc50ae827b01ffd1da37c2abf882c0397f2e7dcfa5efb9f43da1d2b737237d67c1d38b5bde466e5bc4fbae31dad7342e28635772cdc8c754af9329d8399fc0ecfd683e9ef1edfad92484af9a592d2316904b81b34124b8fc8bcaf02ac409e8645b2509cb54d365378a129e421b6ee953f54a95d7e5afb928b83c5be4e9afa1743e2ccff93c5fe7b4cd0b3343b7724beab694beb526384af4b1cc704e1ecb0c3b673c921db677a01d35fbf65d76e423a530539743b81a42be036dba9ddc3a389e9891b90ad352906fc3f9e9c5781ae239d904b97d98576de7d8d1d1fbe7c151b0a3ef3c961dc788f2a221eea18698cfc34387797b5f986795c65034146d6cac242c46b760b8d7f12c14e064602da00783af5102f2525560315bc6032b90a27c4c8c45e870e7975c5fe3d192e3dba665b56eaf2977196d225239c269981367abcade65b1c1551dcf555bf2b0be6a3db4154ecffe59adc89f0c114e160b1248639417a64aa2f31953bee72b49c45538bf4533b6129718bce3e6c7714e53b81276b60f0232b9bb39a97a653167a6f2df2d0c092c5b885912e24d5dedd5e79b9cae7a2276fa9777c160f2fd70c9470fe53be75ff45d43ae7ef6dde3fa6e933b484c9c79c5110174450223951c06161732e450ee9290061301cd94c944f0028264a61c8098fa0bbdf20cb92915cead3e397f452c83864e5ed22512148ab00c05211772e3efef936a778cd7fa2c816d84543264d517ca4389c13d337243d85425f3aeda260b85dbe254cdbb1abe26604bc37a6e9d2d27ffdb5ed43db4173d46f3a399e01eb387739b7ab8c245acff58d61ef932df3970db3ade035ee6132c43a47ec17d8a8a8011ab62bebaaf4ff9259c3bb47bf181209bfcd6dba4f6dde00c7cd4ab5aa5642b113f4b077c1f9206638c5bf4345f8f1462ada6b1adc6da310c798058f30ca16638df87459a1a33d58bac398d0a6f41d540e53fdbd40d68f60d341c91055e3199b636a3e44e0a3cdcfeef0db0c2c48ee1ed8bbf01504b0304140000000800bb5c9a5d4979b10a490100002e02000018000000786c2f776f726b7368656574732f7368656574312e786d6c4d52db4ec3300cfd95281f403ac4004d6d2436c4e50169da043c67addb46cba524de0a7f4fdcaed59e6a1fdbc7e738cd7b1f8eb10540f66b8d8b056f11bb9510b16cc1aa78e33b70a952fb6015a6343422760154350c59236eb3ec5e58a51d97f9806d83ccfd098d76b00d2c9eac55e16f0dc6f7055ff009d8e9a6450284cc3bd5c01ef0b3db86948999a5d2165cd4deb10075c19f16abf5d03f347c69e8e355ccc8c9c1fb2325ef55c1331204064a2406953e67d88031449464fc5c38f9bc9206afe389fd65f09ebc1c54848d37dfbac2b6e08f9c5550ab93c19defdfe0e267390b7c56a8641e7ccf02f994794901ed4e7ddad17df61812aed32294af01c03104950b4c2a0814e565683d0ed189cff22e17e7b12612f92478dc4697fc50a1d12e3203759ac96e1e969c8551dd98a0ef86973878446f87b04d0f0a811a52bdf61ea7848e33ff22f21f504b0304140000000800bb5c9a5d7cf3a3dc51020000f60900000d000000786c2f7374796c65732e786d6cdd56db8adb3010fd15e10fa89398357149f2504360a12d0bbb0f7d55623911e8e2caf292f4eb3b233976b3ab59287dab4df0cc1c9db91b67d3fbab12cf67213cbb6865fa6d76f6befb9ce7fdf12c34ef3fd94e18405aeb34f7a0ba53de774ef0a6479256f96ab12873cda5c9761b33e8bdf63d3bdac1f86db6c8f2dda6b566b62cb36880a35c0bf6cad536abb9920727c359aea5ba46f30a0d47abac631e521148064bff2bc2cba86196a31f2d8d7568cc6384f0e8c1a9546a4a609545c36ed371ef85337b50022718df416c945fae1d647072fcba5c3d6433213c20c8c1ba46b8bb3aa369b751a2f54070f274c6a7b75d8ea0f75683d0487eb286871c6e8c5100b747a1d4338ee8477be7fbd2b2d8ebc706dbccb0d49b08098d62741315f4ffa7b7e8fb9fddb24ebe5aff65806a4cd07f0ed68b27275a7909faa5bd8f3f850e89dc459fac0c97639b7dc79d53b30b7618a4f2d28cda59368d30ef6a03f79e1f60a9effcc3f946b47c50fe6502b7d92c7f138d1c74359d7ac2b2c653b3fc1567b82ca7cd8458d234e2229a7a54dde910440602441d2f24bc45f6e14a231427626904312a0e9501c5892c2aceff54cf9aac2762546eeb24b226396b92135929a40e371527cda9e04a575a554551965447eb3a99414df5ad2cf197f646e5860c2a0e46fabb5ed3d3a637e4e33da066fad1865095d29b48554af71a9174df905155e969537190414d81da1d8c9f8e833b95e614054e95ca8d7a8369a4aa28047731bda3654974a7c43b3d1fea2d298aaa4a2388a533280a0ac1b79146a80c30070a298af01d7cf33dca6fdfa97cfea7b7fb0d504b0304140000000800bb5c9a5d978abb1cc0000000130200000b0000005f72656c732f2e72656c739d92b96ec3300c407fc5d09e3007d021883365f11604f90156a20fd812058a459dbfafdaa571900b19793d3c12dc1e6940ed38a4b68ba918fd1052695ad5b80148b6258f69ce9142aed42c1e3587d24044db6343b05a2c3e402e1966b7bd6416a773a457885cd79da53ddb2f4f416f80af3a4c714269484b330ef0cdd27f32f7f30c3545e54a23955b1a78d3e5fe76e049d1a12258169a45c9d3a21da57f1dc7f690d3e9af6322b47a5be8f97168540a8edc63258c7162b4fe3582c90fec7e00504b0304140000000800bb5c9a5d3450c68630010000220200000f000000786c2f776f726b626f6f6b2e786d6c8d51d14ac34010fc95701f6052d182a5e98b452d88162b7dbf249b66e9dd6dd8dbb4daaf7793102cf8e2d3dece2cc3ccdcf24c7c2c888ec9977721e6a6116917691acb06bc8d37d44250a626f65674e5431a5b065bc50640bc4b6fb36c9e7a8bc1ac9693d696d3eb85044a410a0af6c01ee11c7ff97e4d4e18b14087f29d9be1edc0241e037abc40959bcc24b1a1f30b315e288875bb92c9b9dccc46620f2c58fe8177bdc94f5bc401115b7c5835929b79a682357294e162d0b7eaf1047a3c6e9dd0133a015e5b8167a6aec570e86534457a1563e8619a63890bfe4f8d54d758c29acace4390b14706d71b0cb1c1369a24580fb9192cf679746caa319ba8a9aba678814af0a61aed4d9e2aa83140f5a6325171eda7dc72d28f41e7f6ee7ef6a03d74ce3d2af61e5ec95653c4e97b563f504b0304140000000800bb5c9a5d241e9ba2ad000000f80100001a000000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73b5913d0e83300c85af12e5003550a943054c5d582b2e1005f3231212c5ae0ab72f8501903a7461b29e2d7fefc94e9f6814776ea0b6f324466b06ca64cbecef00a45bb48a2ecee3304f6a17ace2598606bcd2bd6a109228ba41d833649eee99a29c3cfe437475dd697c38fdb238f00f30bc5de8a94564294a151ae44cc268b636c152e2cb4c96a2a832198a2a96705a20e2c9206d69567db04f4eb4e7791737f745aecde309aedf0c707874fe01504b0304140000000800bb5c9a5d6590799219010000cf030000130000005b436f6e74656e745f54797065735d2e786d6cad934d4ec3301085af12655b252e2c58a0a61b600b5d7001634f1aabfe93675ad2db334eda4aa01215854dac78debccf9e97acde8f11b0e89df5d8941d517c140255074e621d2278aeb4213949fc9ab6224ab5935b10f7cbe58350c11378aa287b94ebd533b4726fa978e9791b4df04d99c062593c8dc2cc6a4a19a3354a12d7c5c1eb1f94ea44a8b973d06067222e58508aab845cf91d70ea7b3b404a4643b191895ea56395e8ad403a5ac07adae2ca1943db1a053aa8bde3961a6302a9b1032067ebd174314d269e308ccfbbd9fcc1660ac8ca4d0a1139b1047fc79d23c9dd5564234864a6af7821b2f5ecfb414e5b83be91cde3fd0c6937e4816258e6cff87bc617ff1bcef111c2eebf3fb1bcd64e1a7fe68be13f5e7f01504b01021403140000000800bb5c9a5d46c74d4895000000cd000000100000000000000000000000800100000000646f6350726f70732f6170702e786d6c504b01021403140000000800bb5c9a5d9d1e37b1ee0000002b0200001100000000000000000000008001c3000000646f6350726f70732f636f72652e786d6c504b01021403140000000800bb5c9a5d995c9c23100600009c2700001300000000000000000000008001e0010000786c2f7468656d652f7468656d65312e786d6c504b01021403140000000800bb5c9a5d4979b10a490100002e020000180000000000000000000000808121080000786c2f776f726b7368656574732f7368656574312e786d6c504b01021403140000000800bb5c9a5d7cf3a3dc51020000f60900000d00000000000000000000008001a0090000786c2f7374796c65732e786d6c504b01021403140000000800bb5c9a5d978abb1cc0000000130200000b000000000000000000000080011c0c00005f72656c732f2e72656c73504b01021403140000000800bb5c9a5d3450c68630010000220200000f00000000000000000000008001050d0000786c2f776f726b626f6f6b2e786d6c504b01021403140000000800bb5c9a5d241e9ba2ad000000f80100001a00000000000000000000008001620e0000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73504b01021403140000000800bb5c9a5d6590799219010000cf0300001300000000000000000000008001470f00005b436f6e74656e745f54797065735d2e786d6c504b050600000000090009003e020000911000000000');
INSERT INTO public.ontofn_blobs VALUES ('24d80f97ef79d931a94bfb286e08526e3ff0034dc63564069e12c5112b7d870e', 4895, NULL, '\x504b0304140000000800bb5c9a5d46c74d4895000000cd00000010000000646f6350726f70732f6170702e786d6c4dcf4d0bc2300c06e0bf5276b7998a1ea40e443d8a9ebccf2e7585b6296d84faefed043f6e7979c81ba22e892226b69845f12ee46d3332c70d40d623fa3ecbcaa18aa1e47bae31dd818cb11a0fa41f1e03c3a26dd78085310c38cce2b7b0e9d42e466775cf964277b23a5126c3e258343ab1271fabdc1c0a10e77a253e8b134b39972b05ff8b53cb15539ee6ca6ffc6405bf07ba17504b0304140000000800bb5c9a5d9d1e37b1ee0000002b02000011000000646f6350726f70732f636f72652e786d6ccd92c14ac43010865f45726fa769b542e8f6a27852105c50bc85647637d8a4211969f7ed4de36e17d107f098993fdf7c03d3292fd418f0398c1e03198c57b31d5c14ca6fd881c80b80a80e68652c53c2a5e66e0c56527a863d78a93ee41ea1aeaa162c92d492242cc0c2af44d6775a091550d2184e78ad56bcff0c4386690538a045471178c981f5cb447f9c870e2e800546186cfc2ea05e89b9fa273677809d9273346b6a9aa6726a722eedc0e1ede9f125af5b1817493a85e95734828e1e37ec3cf9b5b9bbdf3eb0beaeeab6e07551b75bce45732b6eaedf17d71f7e17613b6ab333ffd8f82cd877f0eb2efa2f504b0304140000000800bb5c9a5d995c9c23100600009c27000013000000786c2f7468656d652f7468656d65312e786d6ced5a5b73da38147eefafd07867f66d0bc63681b6b413736976dbb49984ed4e1f8511588d6c796491847fbf473610cb960ded924dba9b3c042ce9fbce4547e7e83879f3ee2e62e8868894f27860d92fdbd6bbb72fdee057322411413019a7aff0c00aa54c5eb55a6900c3387dc91312c3dc828b084b7814cbd65ce05b1a2f23d6eab4dbdd5684696ca1184764607d5e2c6840d054515a6f5f20b4e51f33f815cb548d65a30113574126b988b4f2f96cc5fcdade3e65cfe93a1d32816e301b58207fce6fa7e44e5a88e154c2c4c06a673f566bc7d1d2488082c97d9405ba49f6a3d31508320d3b3a9d58ce767cf6c4ed9f8ccada74346d1ae0e3f17838b6cbd28b701c04e051bb9ec29df46cbfa44109b4a369d064d8f6daae91a6aa8d534fd3f77ddfeb9b689c0a8d5b4fd36b77ddd38e89c6add0780dbef14f87c3ae89c6abd074eb692627fdae6ba4e916684246e3eb7a1215b5e540d32000587076d6ccd203965e29fa75941ad91dbbdd415cf058ee398911fec6c504d669d219963446729d90050e0037c4d14c507caf41b68ae0c292d25c90d6cf29b5501a089ac881f5478221c5dcaffdf597bbc9a4337a9d7d3ace6b947f69ab01a7edbb9bcf93fc73e8e49fa793d74d42ce70bc2c09f1fb235b6187276e3b13723a1c67427ccff6f691a52532cfeff90aeb4e3c671f5696b05dcfcfe49e8c7223bbddf6587df64f476e23d7a9c0b322d7944624459fc82dbae41138b5490d32133f089d86986a501c02a4093196a186f8b4c6ac11e0137db7be08c8df8d88f7ab6f9a3d57a15849da84f810461ae29c73e673d16cfb07a546d1f655bcdca3975815019718df34aa352cc5d67895c0f1ad9c3c1d1312cd940b06418697242612a9397e4d4813fe2ba5dafe9cd340f0942f24fa4a918f69b323a77426cde8331ac146af1b758768d23c7afe05f99c350a1c911b1d02671bb346218469bbf01eaf248e9aadc2112b423e6219361a72b51681b671a984605a12c6d1784ed2b411fc59ac35933e60c8eccd9175ced6910e11925e37423e62ce8b9011bf1e86384a9aeda2715804fd9e5ec349c1e882cb66fdb87e86d5336c2c8ef747d4174ae40f26a73fe9323407a39a5909bd84566a9faa87343ea81e320a05f1b91e3ee57a780a3796c6bc50ae827b01ffd1da37c2abf882c0397f2e7dcfa5efb9f43da1d2b737237d67c1d38b5bde466e5bc4fbae31dad7342e28635772cdc8c754af9329d8399fc0ecfd683e9ef1edfad92484af9a592d2316904b81b34124b8fc8bcaf02ac409e8645b2509cb54d365378a129e421b6ee953f54a95d7e5afb928b83c5be4e9afa1743e2ccff93c5fe7b4cd0b3343b7724beab694beb526384af4b1cc704e1ecb0c3b673c921db677a01d35fbf65d76e423a530539743b81a42be036dba9ddc3a389e9891b90ad352906fc3f9e9c5781ae239d904b97d98576de7d8d1d1fbe7c151b0a3ef3c961dc788f2a221eea18698cfc34387797b5f986795c65034146d6cac242c46b760b8d7f12c14e064602da00783af5102f2525560315bc6032b90a27c4c8c45e870e7975c5fe3d192e3dba665b56eaf2977196d225239c269981367abcade65b1c1551dcf555bf2b0be6a3db4154ecffe59adc89f0c114e160b1248639417a64aa2f31953bee72b49c45538bf4533b6129718bce3e6c7714e53b81276b60f0232b9bb39a97a653167a6f2df2d0c092c5b885912e24d5dedd5e79b9cae7a2276fa9777c160f2fd70c9470fe53be75ff45d43ae7ef6dde3fa6e933b484c9c79c5110174450223951c06161732e450ee9290061301cd94c944f0028264a61c8098fa0bbdf20cb92915cead3e397f452c83864e5ed22512148ab00c05211772e3efef936a778cd7fa2c816d84543264d517ca4389c13d337243d85425f3aeda260b85dbe254cdbb1abe26604bc37a6e9d2d27ffdb5ed43db4173d46f3a399e01eb387739b7ab8c245acff58d61ef932df3970db3ade035ee6132c43a47ec17d8a8a8011ab62bebaaf4ff9259c3bb47bf181209bfcd6dba4f6dde00c7cd4ab5aa5642b113f4b077c1f9206638c5bf4345f8f1462ada6b1adc6da310c798058f30ca16638df87459a1a33d58bac398d0a6f41d540e53fdbd40d68f60d341c91055e3199b636a3e44e0a3cdcfeef0db0c2c48ee1ed8bbf01504b0304140000000800bb5c9a5d77ae2588830100007b02000018000000786c2f776f726b7368656574732f7368656574312e786d6c4d52cb6edb3010bcf72b085e748a2907491a1824833845d01e021879b4675a5a498429ae4aaea5e6ef4b4ab69193f6393b33947cf8d73b36428816bd2ad6abb260e02bacad6f55f1f1fe7c755fb048c6d7c6a107557c422c1ef437396138c40e805802f051f18e68d80811ab0e7a135738804f9d06436f28a5a115710860ea79a977e2ba2cef446face75aceb55dd0128fe4ac875d60f1d8f7267c6ec1e1a4f89a9f0bafb6ed281784968369e10de863d88594890b4a6d7bf059100bd028feb8de6ce7f979e0b785297e895956b2473ce4e457ad78990981838a3282499f119ec0b90c9468fc3d61f2cbc9bcf8353ea33fcfda9396bd89f084ee8fada953fc9eb31a1a7374f48ad34f38e9b9bd10fc61c86819706221ebd4b2ca41be9de6accffebc5148759b0ecdf66fe2602a503cf91b218cc0f5d699eac0088c1494a8e549519d90b60b52f67dd437528c4b4fa48b67150b856cef8b09adf5913968d24eb9fa7ecb5958282f09e1303fcf1e89b09fc32ebd32843c90fa0d229d93ecd8e5bfd1ff01504b0304140000000800bb5c9a5d7cf3a3dc51020000f60900000d000000786c2f7374796c65732e786d6cdd56db8adb3010fd15e10fa89398357149f2504360a12d0bbb0f7d55623911e8e2caf292f4eb3b233976b3ab59287dab4df0cc1c9db91b67d3fbab12cf67213cbb6865fa6d76f6befb9ce7fdf12c34ef3fd94e18405aeb34f7a0ba53de774ef0a6479256f96ab12873cda5c9761b33e8bdf63d3bdac1f86db6c8f2dda6b566b62cb36880a35c0bf6cad536abb9920727c359aea5ba46f30a0d47abac631e521148064bff2bc2cba86196a31f2d8d7568cc6384f0e8c1a9546a4a609545c36ed371ef85337b50022718df416c945fae1d647072fcba5c3d6433213c20c8c1ba46b8bb3aa369b751a2f54070f274c6a7b75d8ea0f75683d0487eb286871c6e8c5100b747a1d4338ee8477be7fbd2b2d8ebc706dbccb0d49b08098d62741315f4ffa7b7e8fb9fddb24ebe5aff65806a4cd07f0ed68b27275a7909faa5bd8f3f850e89dc459fac0c97639b7dc79d53b30b7618a4f2d28cda59368d30ef6a03f79e1f60a9effcc3f946b47c50fe6502b7d92c7f138d1c74359d7ac2b2c653b3fc1567b82ca7cd8458d234e2229a7a54dde910440602441d2f24bc45f6e14a231427626904312a0e9501c5892c2aceff54cf9aac2762546eeb24b226396b92135929a40e371527cda9e04a575a554551965447eb3a99414df5ad2cf197f646e5860c2a0e46fabb5ed3d3a637e4e33da066fad1865095d29b48554af71a9174df905155e969537190414d81da1d8c9f8e833b95e614054e95ca8d7a8369a4aa28047731bda3654974a7c43b3d1fea2d298aaa4a2388a533280a0ac1b79146a80c30070a298af01d7cf33dca6fdfa97cfea7b7fb0d504b0304140000000800bb5c9a5d978abb1cc0000000130200000b0000005f72656c732f2e72656c739d92b96ec3300c407fc5d09e3007d021883365f11604f90156a20fd812058a459dbfafdaa571900b19793d3c12dc1e6940ed38a4b68ba918fd1052695ad5b80148b6258f69ce9142aed42c1e3587d24044db6343b05a2c3e402e1966b7bd6416a773a457885cd79da53ddb2f4f416f80af3a4c714269484b330ef0cdd27f32f7f30c3545e54a23955b1a78d3e5fe76e049d1a12258169a45c9d3a21da57f1dc7f690d3e9af6322b47a5be8f97168540a8edc63258c7162b4fe3582c90fec7e00504b0304140000000800bb5c9a5d3450c68630010000220200000f000000786c2f776f726b626f6f6b2e786d6c8d51d14ac34010fc95701f6052d182a5e98b452d88162b7dbf249b66e9dd6dd8dbb4daaf7793102cf8e2d3dece2cc3ccdcf24c7c2c888ec9977721e6a6116917691acb06bc8d37d44250a626f65674e5431a5b065bc50640bc4b6fb36c9e7a8bc1ac9693d696d3eb85044a410a0af6c01ee11c7ff97e4d4e18b14087f29d9be1edc0241e037abc40959bcc24b1a1f30b315e288875bb92c9b9dccc46620f2c58fe8177bdc94f5bc401115b7c5835929b79a682357294e162d0b7eaf1047a3c6e9dd0133a015e5b8167a6aec570e86534457a1563e8619a63890bfe4f8d54d758c29acace4390b14706d71b0cb1c1369a24580fb9192cf679746caa319ba8a9aba678814af0a61aed4d9e2aa83140f5a6325171eda7dc72d28f41e7f6ee7ef6a03d74ce3d2af61e5ec95653c4e97b563f504b0304140000000800bb5c9a5d241e9ba2ad000000f80100001a000000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73b5913d0e83300c85af12e5003550a943054c5d582b2e1005f3231212c5ae0ab72f8501903a7461b29e2d7fefc94e9f6814776ea0b6f324466b06ca64cbecef00a45bb48a2ecee3304f6a17ace2598606bcd2bd6a109228ba41d833649eee99a29c3cfe437475dd697c38fdb238f00f30bc5de8a94564294a151ae44cc268b636c152e2cb4c96a2a832198a2a96705a20e2c9206d69567db04f4eb4e7791737f745aecde309aedf0c707874fe01504b0304140000000800bb5c9a5d6590799219010000cf030000130000005b436f6e74656e745f54797065735d2e786d6cad934d4ec3301085af12655b252e2c58a0a61b600b5d7001634f1aabfe93675ad2db334eda4aa01215854dac78debccf9e97acde8f11b0e89df5d8941d517c140255074e621d2278aeb4213949fc9ab6224ab5935b10f7cbe58350c11378aa287b94ebd533b4726fa978e9791b4df04d99c062593c8dc2cc6a4a19a3354a12d7c5c1eb1f94ea44a8b973d06067222e58508aab845cf91d70ea7b3b404a4643b191895ea56395e8ad403a5ac07adae2ca1943db1a053aa8bde3961a6302a9b1032067ebd174314d269e308ccfbbd9fcc1660ac8ca4d0a1139b1047fc79d23c9dd5564234864a6af7821b2f5ecfb414e5b83be91cde3fd0c6937e4816258e6cff87bc617ff1bcef111c2eebf3fb1bcd64e1a7fe68be13f5e7f01504b01021403140000000800bb5c9a5d46c74d4895000000cd000000100000000000000000000000800100000000646f6350726f70732f6170702e786d6c504b01021403140000000800bb5c9a5d9d1e37b1ee0000002b0200001100000000000000000000008001c3000000646f6350726f70732f636f72652e786d6c504b01021403140000000800bb5c9a5d995c9c23100600009c2700001300000000000000000000008001e0010000786c2f7468656d652f7468656d65312e786d6c504b01021403140000000800bb5c9a5d77ae2588830100007b020000180000000000000000000000800121080000786c2f776f726b7368656574732f7368656574312e786d6c504b01021403140000000800bb5c9a5d7cf3a3dc51020000f60900000d00000000000000000000008001da090000786c2f7374796c65732e786d6c504b01021403140000000800bb5c9a5d978abb1cc0000000130200000b00000000000000000000008001560c00005f72656c732f2e72656c73504b01021403140000000800bb5c9a5d3450c68630010000220200000f000000000000000000000080013f0d0000786c2f776f726b626f6f6b2e786d6c504b01021403140000000800bb5c9a5d241e9ba2ad000000f80100001a000000000000000000000080019c0e0000786c2f5f72656c732f776f726b626f6f6b2e786d6c2e72656c73504b01021403140000000800bb5c9a5d6590799219010000cf0300001300000000000000000000008001810f00005b436f6e74656e745f54797065735d2e786d6c504b050600000000090009003e020000cb1000000000');
INSERT INTO public.ontofn_blobs VALUES ('c2177a7fc2cb1cad2ca174c00a05deda2b5632a8361eefed03820d1e21e940f2', 857, NULL, '\x504b0304140000000800bb5c9a5d640a01dbbf00000041010000130000005b436f6e74656e745f54797065735d2e786d6c9590b98ec2400c867b9e229a1611230a0a446880162878016be22423e6d2d85c6f8fc3ae526cb7a5fd1f9fe5edf59d89ab57f0911b3388e40d00db8102729d324555ba54028a8ea5878cf6863dc16ab95c834d5128ca42c60eb39b6d0fd4e1dd4b757ce99e5d8a8d29e4d954fb1fe7086b0ce6ec9d45511d1eb1fd8359fc226a4d7e3d3cb8cc73351850c4f941a5b896aa0b163961d03e78a6d2429bec3d28a31e9db3ff0053d7394b537e6ccb25596276b10fbe9e94802e4e87c0f773bb0f504b0304140000000800bb5c9a5d2d11b5df8b000000f30000000b0000005f72656c732f2e72656c738d8fbd0ec2201485f73e05b90fd05b1d1c0c7472e9daf405085c0ab1fc0430eadbcbe0508d83e3f9c97772f84c9bac2e86625d2aece1b75004d85ad319b1284b5e963e260a2d31317b599bcc2b26a9ae72253c0ec309f39e0163c7f75036690179d20760cb33d13ff0688c537489eae629d41f1b5f0de8169957aa02ee316bd46fbb6f58c091e3c7c7f105504b0304140000000800bb5c9a5d77821983b7000000f300000011000000776f72642f646f63756d656e742e786d6c358eb14ec5300c4577be22ea9289a63020a89abcedcd0cf0012131af911a3bb2c32bfd7bd2482c47bebad6b197cb6fded41d5812a1d54fe3a41560a098f066f5e7c7f5f1552ba91ea3df08c1ea03445fdcc3b2cf91c24f06acaa1950e6dd0e6bad653646c20ad9cb4805b075dfc4d9d716f96676e258980288b4037933cfd3f462b24f38b8a6fca278747739139fe8fa598a0f6087c220c07718dcbb3fd49eea9a50bd4d2afa43c6c5b46d77923b4b67579ec3ffbbee0f504b01021403140000000800bb5c9a5d640a01dbbf000000410100001300000000000000000000008001000000005b436f6e74656e745f54797065735d2e786d6c504b01021403140000000800bb5c9a5d2d11b5df8b000000f30000000b00000000000000000000008001f00000005f72656c732f2e72656c73504b01021403140000000800bb5c9a5d77821983b7000000f30000001100000000000000000000008001a4010000776f72642f646f63756d656e742e786d6c504b05060000000003000300b90000008a0200000000');
INSERT INTO public.ontofn_blobs VALUES ('122dc4de243f7314135d978a43ae9fb45bc40e8181645c5040bbcb41394646aa', 857, NULL, '\x504b0304140000000800bb5c9a5d640a01dbbf00000041010000130000005b436f6e74656e745f54797065735d2e786d6c9590b98ec2400c867b9e229a1611230a0a446880162878016be22423e6d2d85c6f8fc3ae526cb7a5fd1f9fe5edf59d89ab57f0911b3388e40d00db8102729d324555ba54028a8ea5878cf6863dc16ab95c834d5128ca42c60eb39b6d0fd4e1dd4b757ce99e5d8a8d29e4d954fb1fe7086b0ce6ec9d45511d1eb1fd8359fc226a4d7e3d3cb8cc73351850c4f941a5b896aa0b163961d03e78a6d2429bec3d28a31e9db3ff0053d7394b537e6ccb25596276b10fbe9e94802e4e87c0f773bb0f504b0304140000000800bb5c9a5d2d11b5df8b000000f30000000b0000005f72656c732f2e72656c738d8fbd0ec2201485f73e05b90fd05b1d1c0c7472e9daf405085c0ab1fc0430eadbcbe0508d83e3f9c97772f84c9bac2e86625d2aece1b75004d85ad319b1284b5e963e260a2d31317b599bcc2b26a9ae72253c0ec309f39e0163c7f75036690179d20760cb33d13ff0688c537489eae629d41f1b5f0de8169957aa02ee316bd46fbb6f58c091e3c7c7f105504b0304140000000800bb5c9a5dca9d7d69b7000000f300000011000000776f72642f646f63756d656e742e786d6c358eb14ec5300c4577be22ea9289a62040a86af2366606f8809098d7488d1dd9e195fe3d692496235f5debd8cbe5376fea062c89d0ea8771d20a30504c78b5faf3e3edfe552ba91ea3df08c1ea03445fdcddb2cf91c24f06acaa1950e6dd0e6bad653646c20ad9cb4805b075dfc4d9d716f96a76e258980288b40379338fd3f462b24f38b8a6fca278747739139fe8fa598a0f6087c220c03718dcbb3fd49eea9a503d3dabe80f1917d3b6dd49ee2c9d5d790effefba3f504b01021403140000000800bb5c9a5d640a01dbbf000000410100001300000000000000000000008001000000005b436f6e74656e745f54797065735d2e786d6c504b01021403140000000800bb5c9a5d2d11b5df8b000000f30000000b00000000000000000000008001f00000005f72656c732f2e72656c73504b01021403140000000800bb5c9a5dca9d7d69b7000000f30000001100000000000000000000008001a4010000776f72642f646f63756d656e742e786d6c504b05060000000003000300b90000008a0200000000');


--
-- Data for Name: ontofn_changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_changes VALUES (1, 0, 'create', 'Sample', '"full"', NULL, '{"id":"full","text":"Thé ''vert''\n\\ 🍵","short_text":"007","whole":9223372036854775807,"small_whole":-2147483648,"fraction":0.1,"exact":"12345678901234567890.10","money":"9.50","flag":true,"day":"2026-01-31","moment":"2026-01-31T09:00:00.123456Z","uuid":"12345678-9abc-4def-8123-456789abcdef","grade":"fine","side":"left","texts":["a","é"],"wholes":[1,9223372036854775807],"fractions":[0.1,2.0],"exacts":["1.10"],"flags":[true,false],"days":["2026-01-31"],"moments":["2026-01-31T09:00:00.123456Z"],"uuids":["12345678-9abc-4def-8123-456789abcdef"],"grades":["coarse"],"parcels":[{"label":"Box","price":"2.50","sent":null}],"parcel":{"label":"Box","price":"2.50","sent":"2026-02-01"},"size":{"width":3,"height":1.5},"origin":{"country":"Kenya","grade":"coarse"},"media":{"sha256":"b00c6e4be222eebfcf5b147c533f5935dff18a6278532db23013c5a76d03e8a3","filename":"raw.bin","size_bytes":8,"media_type":"application/octet-stream"},"attachment":{"sha256":"d265b9da9eeb6dc1f4a2e3bb031f67a22170f87a08f63325b5192394f7f04c3d","filename":"note.txt","size_bytes":6,"media_type":"text/plain"}}');
INSERT INTO public.ontofn_changes VALUES (1, 1, 'create', 'Sample', '"zero"', NULL, '{"id":"zero","text":"","short_text":null,"whole":0,"small_whole":null,"fraction":0.0,"exact":"0","money":null,"flag":false,"day":null,"moment":null,"uuid":null,"grade":null,"side":null,"texts":[],"wholes":null,"fractions":null,"exacts":null,"flags":null,"days":null,"moments":null,"uuids":null,"grades":null,"parcels":null,"parcel":null,"size":null,"origin":null,"media":null,"attachment":null}');
INSERT INTO public.ontofn_changes VALUES (1, 2, 'create', 'Sample', '"none"', NULL, '{"id":"none","text":null,"short_text":null,"whole":null,"small_whole":null,"fraction":null,"exact":null,"money":null,"flag":null,"day":null,"moment":null,"uuid":null,"grade":null,"side":null,"texts":null,"wholes":null,"fractions":null,"exacts":null,"flags":null,"days":null,"moments":null,"uuids":null,"grades":null,"parcels":null,"parcel":null,"size":null,"origin":null,"media":null,"attachment":null}');
INSERT INTO public.ontofn_changes VALUES (2, 0, 'create', 'Supplier', '"acme"', NULL, '{"id":"acme","name":"Acme","since":null,"credit":null}');
INSERT INTO public.ontofn_changes VALUES (2, 1, 'create', 'Tag', '1', NULL, '{"id":1,"name":"signed"}');
INSERT INTO public.ontofn_changes VALUES (2, 2, 'create', 'Tag', '2', NULL, '{"id":2,"name":"urgent"}');
INSERT INTO public.ontofn_changes VALUES (2, 3, 'create', 'Contract', '"eu-1"', NULL, '{"id":"eu-1","region":"EU","status":"draft","margin":"9.5","file":null,"supplier_id":"acme"}');
INSERT INTO public.ontofn_changes VALUES (2, 4, 'create', 'Contract', '"eu-2"', NULL, '{"id":"eu-2","region":"EU","status":"draft","margin":"10.25","file":null,"supplier_id":"acme"}');
INSERT INTO public.ontofn_changes VALUES (2, 5, 'create', 'Contract', '"us-1"', NULL, '{"id":"us-1","region":"US","status":"draft","margin":"1.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 6, 'create', 'Contract', '"us-2"', NULL, '{"id":"us-2","region":"US","status":"draft","margin":"2.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 7, 'create', 'Contract', '"uk-1"', NULL, '{"id":"uk-1","region":"UK","status":"draft","margin":"1.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 8, 'create', 'Contract', '"uk-2"', NULL, '{"id":"uk-2","region":"UK","status":"draft","margin":"2.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 9, 'create', 'Contract', '"jp-1"', NULL, '{"id":"jp-1","region":"JP","status":"draft","margin":"1.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 10, 'create', 'Contract', '"jp-2"', NULL, '{"id":"jp-2","region":"JP","status":"draft","margin":null,"file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 11, 'create', 'Contract', '"nz-1"', NULL, '{"id":"nz-1","region":"NZ","status":"draft","margin":"1.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 12, 'create', 'Contract', '"nz-2"', NULL, '{"id":"nz-2","region":"NZ","status":"draft","margin":"2.0","file":null,"supplier_id":null}');
INSERT INTO public.ontofn_changes VALUES (2, 13, 'create', 'Contract', '"gone"', NULL, '{"id":"gone","region":"CA","status":"draft","margin":null,"file":null,"supplier_id":"acme"}');
INSERT INTO public.ontofn_changes VALUES (2, 14, 'create', 'Delivery', '"00000000-0000-4000-8000-000000000001"', NULL, '{"id":"00000000-0000-4000-8000-000000000001","crates":3,"contract_id":"gone"}');
INSERT INTO public.ontofn_changes VALUES (2, 15, 'link', 'Contract', '"eu-1"', NULL, '{"tags":1}');
INSERT INTO public.ontofn_changes VALUES (2, 16, 'link', 'Contract', '"eu-2"', NULL, '{"tags":2}');
INSERT INTO public.ontofn_changes VALUES (2, 17, 'link', 'Contract', '"gone"', NULL, '{"tags":1}');
INSERT INTO public.ontofn_changes VALUES (3, 0, 'edit', 'Supplier', '"acme"', '{"since":null}', '{"since":"2020-05-01"}');
INSERT INTO public.ontofn_changes VALUES (4, 0, 'link', 'Contract', '"eu-1"', NULL, '{"tags":2}');
INSERT INTO public.ontofn_changes VALUES (5, 0, 'unlink', 'Contract', '"eu-2"', '{"tags":2}', NULL);
INSERT INTO public.ontofn_changes VALUES (6, 0, 'delete', 'Contract', '"gone"', '{"id":"gone","region":"CA","status":"draft","margin":null,"file":null,"supplier_id":"acme"}', NULL);
INSERT INTO public.ontofn_changes VALUES (6, 1, 'delete', 'Delivery', '"00000000-0000-4000-8000-000000000001"', '{"id":"00000000-0000-4000-8000-000000000001","crates":3,"contract_id":"gone"}', NULL);
INSERT INTO public.ontofn_changes VALUES (6, 2, 'unlink', 'Contract', '"gone"', '{"tags":1}', NULL);
INSERT INTO public.ontofn_changes VALUES (7, 0, 'create', 'Supplier', '"bolt"', NULL, '{"id":"bolt","name":"Bolt","since":null,"credit":"80.50"}');
INSERT INTO public.ontofn_changes VALUES (8, 0, 'edit', 'Contract', '"eu-1"', '{"file":null}', '{"file":{"sha256":"3501118b1a055d8f3e1773bdfd7ab8900d93966d5d01fc822ff4a0cddac3db52","filename":"terms.docx","size_bytes":801,"media_type":"application/vnd.openxmlformats-officedocument.wordprocessingml.document"}}');
INSERT INTO public.ontofn_changes VALUES (9, 0, 'edit', 'Contract', '"eu-2"', '{"file":null}', '{"file":{"sha256":"65191b26bbfa318dbf2985c53bb0b699827847817bd1974015e21ee4f26e3566","filename":"prices.xlsx","size_bytes":4837,"media_type":"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}}');
INSERT INTO public.ontofn_changes VALUES (10, 0, 'edit', 'Contract', '"eu-2"', '{"status":"draft"}', '{"status":"sent"}');
INSERT INTO public.ontofn_changes VALUES (11, 0, 'edit', 'Contract', '"us-1"', '{"status":"draft"}', '{"status":"lost"}');
INSERT INTO public.ontofn_changes VALUES (12, 0, 'edit', 'Contract', '"us-1"', '{"status":"lost"}', '{"status":"draft"}');
INSERT INTO public.ontofn_changes VALUES (13, 0, 'edit', 'Contract', '"us-2"', '{"status":"draft"}', '{"status":"lost"}');
INSERT INTO public.ontofn_changes VALUES (14, 0, 'edit', 'Contract', '"us-2"', '{"status":"lost"}', '{"status":"draft"}');
INSERT INTO public.ontofn_changes VALUES (15, 0, 'create', 'Supplier', '"cask"', NULL, '{"id":"cask","name":"Cask","since":"2026-03-01","credit":"1.10"}');
INSERT INTO public.ontofn_changes VALUES (16, 0, 'edit', 'Contract', '"eu-1"', '{"status":"draft"}', '{"status":"signed"}');
INSERT INTO public.ontofn_changes VALUES (17, 0, 'edit', 'Contract', '"nz-1"', '{"status":"draft"}', '{"status":"sent"}');
INSERT INTO public.ontofn_changes VALUES (17, 1, 'edit', 'Contract', '"nz-2"', '{"status":"draft"}', '{"status":"sent"}');
INSERT INTO public.ontofn_changes VALUES (18, 0, 'edit', 'Contract', '"us-1"', '{"margin":"1.0"}', '{"margin":"1.5"}');
INSERT INTO public.ontofn_changes VALUES (19, 0, 'edit', 'Contract', '"us-2"', '{"margin":"2.0"}', '{"margin":"2.5"}');
INSERT INTO public.ontofn_changes VALUES (20, 0, 'edit', 'Contract', '"jp-1"', '{"margin":"1.0"}', '{"margin":"1.5"}');
INSERT INTO public.ontofn_changes VALUES (21, 0, 'edit', 'Contract', '"eu-2"', '{"file":{"sha256":"65191b26bbfa318dbf2985c53bb0b699827847817bd1974015e21ee4f26e3566","filename":"prices.xlsx","size_bytes":4837,"media_type":"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}}', '{"file":{"sha256":"24d80f97ef79d931a94bfb286e08526e3ff0034dc63564069e12c5112b7d870e","filename":"prices.xlsx","size_bytes":4895,"media_type":"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}}');


--
-- Data for Name: ontofn_format; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_format VALUES (1);


--
-- Data for Name: ontofn_keys; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_keys VALUES ('clerk', 'own', '3768a33b0c0d406b95fa54d8d666ccae8114c5091da657c8058d077edba37147', '1a028f99ddc8', '["", []]', '2026-12-26 20:38:26.654354+09');
INSERT INTO public.ontofn_keys VALUES ('', 'undo', '9a3cb6bfee69dde1e520c2c00cac674bf26ccfae1bd764343fcc7a5c0ad68be8', 'f0beda1c5431', '["", []]', '2026-12-26 20:38:27.095805+09');
INSERT INTO public.ontofn_keys VALUES ('', 'plain', '70ab1b6bb583928d40b32c04e29682f9900facbc45ce218926bb7cfe9bcd13f2', '99a003adefbd', '["", []]', '2026-12-26 20:38:27.146429+09');
INSERT INTO public.ontofn_keys VALUES ('', 'object', '6a1b27c3ab50a0b9634494f80b5a9c238a9f07835d6686f8026b8fa68c94c300', 'c134e5f54287', '["", []]', '2026-12-26 20:38:27.198072+09');
INSERT INTO public.ontofn_keys VALUES ('', 'set', 'e2236060e5fe1c84f8f064137f22794213def1bdd6afd1c91fbffb3d8de7f52c', '4ce909159213', '["", []]', '2026-12-26 20:38:27.300266+09');
INSERT INTO public.ontofn_keys VALUES ('clerk', 'rejected', '4077c5e5f718f573f65646c3189522b5391232f13d047949b1265b45065fa6dd', '98095f389d35', '["", []]', '2026-12-26 20:38:28.452684+09');
INSERT INTO public.ontofn_keys VALUES ('clerk', 'waiting', 'ca3af395136b16a5d5f1af0915c5080486a2d262720c48a6fcd8e1c76561ed3f', '7e396680aa5f', '["", []]', '2026-12-26 20:38:28.68193+09');


--
-- Data for Name: ontofn_loose_files; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ontofn_proposals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_proposals VALUES ('3530c15bad8c', 'archive', NULL, '2026-12-26 20:38:27.73804+09', 'proposed', NULL, NULL, NULL, '[["legal"]]', '[]', '{"changes":[["edit","Contract","uk-1",{"status":"draft"},{"status":"archived"}]],"automatic":{},"uploads":[],"reads":[{"type":"Contract","digest":"14f8126209422f5ed96949b0f2014177ca31174f7ec134346c988419de14baae","key":"uk-1","select":null,"aggregation":null}],"warnings":[],"output":"","parameters":{"contract":"uk-1"},"code":"@function\ndef archive(contract: Contract) -> list[OntologyEdit]:\n    \"\"\"Archive a contract, once that is approved.\"\"\"\n    return changed(contract, \"status\", \"archived\")\n","diffs":[]}');
INSERT INTO public.ontofn_proposals VALUES ('a0d4fd0ed55a', 'archive', NULL, '2026-12-26 20:38:27.774379+09', 'proposed', NULL, NULL, NULL, '[["legal"]]', '[]', '{"changes":[["edit","Contract","uk-2",{"status":"draft"},{"status":"archived"}]],"automatic":{},"uploads":[],"reads":[{"type":"Contract","digest":"e9ffcaad727c7bf466b6a3d980a3e5ebe4c7de77a9b2d89091077bcedc69e4b6","key":"uk-2","select":null,"aggregation":null}],"warnings":[],"output":"","parameters":{"contract":"uk-2"},"code":"@function\ndef archive(contract: Contract) -> list[OntologyEdit]:\n    \"\"\"Archive a contract, once that is approved.\"\"\"\n    return changed(contract, \"status\", \"archived\")\n","diffs":[]}');
INSERT INTO public.ontofn_proposals VALUES ('7f5a412a2be0', 'reword', 'clerk', '2026-12-26 20:38:28.056989+09', 'applied', 'counsel', '2026-12-26 20:38:28.080204+09', NULL, '[["legal"]]', '["24d80f97ef79d931a94bfb286e08526e3ff0034dc63564069e12c5112b7d870e"]', '{"changes":[["edit","Contract","eu-2",{"file":"ri.mio.main.media-item.W3sidHlwZSI6IkNvbnRyYWN0Iiwia2V5IjoiZXUtMiIsInByb3BlcnR5IjoiZmlsZSJ9LHsic2hhMjU2IjoiNjUxOTFiMjZiYmZhMzE4ZGJmMjk4NWM1M2JiMGI2OTk4Mjc4NDc4MTdiZDE5NzQwMTVlMjFlZTRmMjZlMzU2NiIsImZpbGVuYW1lIjoicHJpY2VzLnhsc3giLCJzaXplX2J5dGVzIjo0ODM3LCJtZWRpYV90eXBlIjoiYXBwbGljYXRpb24vdm5kLm9wZW54bWxmb3JtYXRzLW9mZmljZWRvY3VtZW50LnNwcmVhZHNoZWV0bWwuc2hlZXQifV0"},{"file":"ri.mio.main.media-item.W3sidXBsb2FkIjoiZGJlNDI1NDY0ZTU1YjZhN2UzMWQ1MTk4MmI4MTE3MGUifSx7InNoYTI1NiI6IjI0ZDgwZjk3ZWY3OWQ5MzFhOTRiZmIyODZlMDg1MjZlM2ZmMDAzNGRjNjM1NjQwNjllMTJjNTExMmI3ZDg3MGUiLCJmaWxlbmFtZSI6InByaWNlcy54bHN4Iiwic2l6ZV9ieXRlcyI6NDg5NSwibWVkaWFfdHlwZSI6ImFwcGxpY2F0aW9uL3ZuZC5vcGVueG1sZm9ybWF0cy1vZmZpY2Vkb2N1bWVudC5zcHJlYWRzaGVldG1sLnNoZWV0In1d"}]],"automatic":{},"uploads":[[{"upload":"dbe425464e55b6a7e31d51982b81170e"},{"sha256":"24d80f97ef79d931a94bfb286e08526e3ff0034dc63564069e12c5112b7d870e","filename":"prices.xlsx","size_bytes":4895,"media_type":"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}]],"reads":[{"type":"Contract","digest":"62bf240613d2da998d638a3b70a5c40ec750210cd45ae371e474ab3401253100","key":"eu-2","select":null,"aggregation":null},{"type":"Supplier","digest":"523f9393060c860f674210eacaa79171e14449a03aa1e1bc0282579d4e064c5d","key":"acme","select":null,"aggregation":null},{"type":"Contract","digest":"c0ec8f3009ab2478f40a2e41d8d6ba75a1db7e423c2cc8b9df2d7e23a4812eb4","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"1715d474bb37bd6844ec3a5c0fa9fcbc686a38826ad7ec0ca49c467a34d3e5d2","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"sum","type":"Contract","property":"margin","fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"b4298dcc225e32108295bd22363be4c3d370c8d53135f4a4032df7eebe5eeaae","key":null,"select":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"order":[{"type":"Contract","property":"margin","descending":true}],"limit":5,"properties":null},"aggregation":null},{"type":"Tag","digest":"969591216fe1e68401260db3129cce5eb1404b9f0f5087b713168837cc3adf40","key":null,"select":{"type":"Tag","where":{"type":"Contract","link":"tags","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"node":"reached"},"order":[],"limit":null,"properties":null},"aggregation":null},{"type":"Contract","digest":"d5dd525299309349de737112a3bd4d64273c8791cb9930a7d4b96609071f7189","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[{"type":"Contract","property":"status","most":10000,"with_nulls":false,"node":"exact"}]}}],"warnings":[],"output":"Acme 2.0 19.75\n[''eu-2'', ''eu-1'']\n[''signed'', ''urgent'']\n2\n","parameters":{"contract":"eu-2","old":"Green","new":"Black"},"code":"@function\ndef reword(contract: Contract, old: str, new: str) -> list[OntologyEdit]:\n    \"\"\"Replace words in a contract''s file, once that is approved, after reads of several kinds.\"\"\"\n    objects, p = FoundryClient().ontology.objects, Contract.object_type\n    near = objects.Contract.where((p.region == \"EU\") & (p.id.in_([\"eu-1\"]) | ~p.margin.is_null()))\n    print(contract.supplier().name, near.count().compute(), near.sum(p.margin).compute())\n    print([each.id for each in near.order_by(p.margin.desc()).take(5)])\n    print([each.name for each in near.search_around_tags().iterate()])\n    print(len(near.group_by(p.status.exact()).count().compute().data))\n    return changed(contract, \"file\", documents.replace(contract.file, {old: new}))\n","diffs":[{"type":"Contract","key":"eu-2","property":"file","filename":"prices.xlsx","changes":[{"address":"Sheet!A1","before":"Green tea","after":"Black tea"}],"more_changes":0,"losses":[],"derived_from":null}]}');
INSERT INTO public.ontofn_proposals VALUES ('98095f389d35', 'reword', 'clerk', '2026-12-26 20:38:28.449482+09', 'rejected', 'counsel', '2026-12-26 20:38:28.482813+09', 'Too long.', '[["legal"]]', '["c2177a7fc2cb1cad2ca174c00a05deda2b5632a8361eefed03820d1e21e940f2"]', '{"changes":[["edit","Contract","eu-1",{"file":"ri.mio.main.media-item.W3sidHlwZSI6IkNvbnRyYWN0Iiwia2V5IjoiZXUtMSIsInByb3BlcnR5IjoiZmlsZSJ9LHsic2hhMjU2IjoiMzUwMTExOGIxYTA1NWQ4ZjNlMTc3M2JkZmQ3YWI4OTAwZDkzOTY2ZDVkMDFmYzgyMmZmNGEwY2RkYWMzZGI1MiIsImZpbGVuYW1lIjoidGVybXMuZG9jeCIsInNpemVfYnl0ZXMiOjgwMSwibWVkaWFfdHlwZSI6ImFwcGxpY2F0aW9uL3ZuZC5vcGVueG1sZm9ybWF0cy1vZmZpY2Vkb2N1bWVudC53b3JkcHJvY2Vzc2luZ21sLmRvY3VtZW50In1d"},{"file":"ri.mio.main.media-item.W3sidXBsb2FkIjoiZWY5ZDA2ODUyNDQwMzYwZTVkOWFiMDQ1MzFmYWRhYzQifSx7InNoYTI1NiI6ImMyMTc3YTdmYzJjYjFjYWQyY2ExNzRjMDBhMDVkZWRhMmI1NjMyYTgzNjFlZWZlZDAzODIwZDFlMjFlOTQwZjIiLCJmaWxlbmFtZSI6InRlcm1zLmRvY3giLCJzaXplX2J5dGVzIjo4NTcsIm1lZGlhX3R5cGUiOiJhcHBsaWNhdGlvbi92bmQub3BlbnhtbGZvcm1hdHMtb2ZmaWNlZG9jdW1lbnQud29yZHByb2Nlc3NpbmdtbC5kb2N1bWVudCJ9XQ"}]],"automatic":{},"uploads":[[{"upload":"ef9d06852440360e5d9ab04531fadac4"},{"sha256":"c2177a7fc2cb1cad2ca174c00a05deda2b5632a8361eefed03820d1e21e940f2","filename":"terms.docx","size_bytes":857,"media_type":"application/vnd.openxmlformats-officedocument.wordprocessingml.document"}]],"reads":[{"type":"Contract","digest":"8086ee242e9ee28e81cda3c0449791eed6b86cc1363de6be46acd42ef143aa17","key":"eu-1","select":null,"aggregation":null},{"type":"Supplier","digest":"523f9393060c860f674210eacaa79171e14449a03aa1e1bc0282579d4e064c5d","key":"acme","select":null,"aggregation":null},{"type":"Contract","digest":"c0ec8f3009ab2478f40a2e41d8d6ba75a1db7e423c2cc8b9df2d7e23a4812eb4","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"1715d474bb37bd6844ec3a5c0fa9fcbc686a38826ad7ec0ca49c467a34d3e5d2","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"sum","type":"Contract","property":"margin","fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"40d7a0ff778720d5d85d7bcc5e06476283b99bd11b81700ca78c991f146e2e27","key":null,"select":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"order":[{"type":"Contract","property":"margin","descending":true}],"limit":5,"properties":null},"aggregation":null},{"type":"Tag","digest":"969591216fe1e68401260db3129cce5eb1404b9f0f5087b713168837cc3adf40","key":null,"select":{"type":"Tag","where":{"type":"Contract","link":"tags","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"node":"reached"},"order":[],"limit":null,"properties":null},"aggregation":null},{"type":"Contract","digest":"d5dd525299309349de737112a3bd4d64273c8791cb9930a7d4b96609071f7189","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[{"type":"Contract","property":"status","most":10000,"with_nulls":false,"node":"exact"}]}}],"warnings":[],"output":"Acme 2.0 19.75\n[''eu-2'', ''eu-1'']\n[''signed'', ''urgent'']\n2\n","parameters":{"contract":"eu-1","old":"30","new":"90"},"code":"@function\ndef reword(contract: Contract, old: str, new: str) -> list[OntologyEdit]:\n    \"\"\"Replace words in a contract''s file, once that is approved, after reads of several kinds.\"\"\"\n    objects, p = FoundryClient().ontology.objects, Contract.object_type\n    near = objects.Contract.where((p.region == \"EU\") & (p.id.in_([\"eu-1\"]) | ~p.margin.is_null()))\n    print(contract.supplier().name, near.count().compute(), near.sum(p.margin).compute())\n    print([each.id for each in near.order_by(p.margin.desc()).take(5)])\n    print([each.name for each in near.search_around_tags().iterate()])\n    print(len(near.group_by(p.status.exact()).count().compute().data))\n    return changed(contract, \"file\", documents.replace(contract.file, {old: new}))\n","diffs":[{"type":"Contract","key":"eu-1","property":"file","filename":"terms.docx","changes":[{"address":"paragraph 1","before":"Pay within 30 days.","after":"Pay within 90 days."}],"more_changes":0,"losses":[],"derived_from":null}]}');
INSERT INTO public.ontofn_proposals VALUES ('7e396680aa5f', 'reword', 'clerk', '2026-12-26 20:38:28.680354+09', 'proposed', NULL, NULL, NULL, '[["legal"]]', '["122dc4de243f7314135d978a43ae9fb45bc40e8181645c5040bbcb41394646aa"]', '{"changes":[["edit","Contract","eu-1",{"file":"ri.mio.main.media-item.W3sidHlwZSI6IkNvbnRyYWN0Iiwia2V5IjoiZXUtMSIsInByb3BlcnR5IjoiZmlsZSJ9LHsic2hhMjU2IjoiMzUwMTExOGIxYTA1NWQ4ZjNlMTc3M2JkZmQ3YWI4OTAwZDkzOTY2ZDVkMDFmYzgyMmZmNGEwY2RkYWMzZGI1MiIsImZpbGVuYW1lIjoidGVybXMuZG9jeCIsInNpemVfYnl0ZXMiOjgwMSwibWVkaWFfdHlwZSI6ImFwcGxpY2F0aW9uL3ZuZC5vcGVueG1sZm9ybWF0cy1vZmZpY2Vkb2N1bWVudC53b3JkcHJvY2Vzc2luZ21sLmRvY3VtZW50In1d"},{"file":"ri.mio.main.media-item.W3sidXBsb2FkIjoiOTY4N2VkMjljN2JmNWU4MGZjODZiNTEwY2ViYTZhOWYifSx7InNoYTI1NiI6IjEyMmRjNGRlMjQzZjczMTQxMzVkOTc4YTQzYWU5ZmI0NWJjNDBlODE4MTY0NWM1MDQwYmJjYjQxMzk0NjQ2YWEiLCJmaWxlbmFtZSI6InRlcm1zLmRvY3giLCJzaXplX2J5dGVzIjo4NTcsIm1lZGlhX3R5cGUiOiJhcHBsaWNhdGlvbi92bmQub3BlbnhtbGZvcm1hdHMtb2ZmaWNlZG9jdW1lbnQud29yZHByb2Nlc3NpbmdtbC5kb2N1bWVudCJ9XQ"}]],"automatic":{},"uploads":[[{"upload":"9687ed29c7bf5e80fc86b510ceba6a9f"},{"sha256":"122dc4de243f7314135d978a43ae9fb45bc40e8181645c5040bbcb41394646aa","filename":"terms.docx","size_bytes":857,"media_type":"application/vnd.openxmlformats-officedocument.wordprocessingml.document"}]],"reads":[{"type":"Contract","digest":"8086ee242e9ee28e81cda3c0449791eed6b86cc1363de6be46acd42ef143aa17","key":"eu-1","select":null,"aggregation":null},{"type":"Supplier","digest":"523f9393060c860f674210eacaa79171e14449a03aa1e1bc0282579d4e064c5d","key":"acme","select":null,"aggregation":null},{"type":"Contract","digest":"c0ec8f3009ab2478f40a2e41d8d6ba75a1db7e423c2cc8b9df2d7e23a4812eb4","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"1715d474bb37bd6844ec3a5c0fa9fcbc686a38826ad7ec0ca49c467a34d3e5d2","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"sum","type":"Contract","property":"margin","fraction":0.5}],"groupings":[]}},{"type":"Contract","digest":"40d7a0ff778720d5d85d7bcc5e06476283b99bd11b81700ca78c991f146e2e27","key":null,"select":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"order":[{"type":"Contract","property":"margin","descending":true}],"limit":5,"properties":null},"aggregation":null},{"type":"Tag","digest":"969591216fe1e68401260db3129cce5eb1404b9f0f5087b713168837cc3adf40","key":null,"select":{"type":"Tag","where":{"type":"Contract","link":"tags","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"node":"reached"},"order":[],"limit":null,"properties":null},"aggregation":null},{"type":"Contract","digest":"d5dd525299309349de737112a3bd4d64273c8791cb9930a7d4b96609071f7189","key":null,"select":null,"aggregation":{"type":"Contract","where":{"parts":[{"type":"Contract","property":"region","operator":"eq","value":"EU","node":"compare"},{"parts":[{"type":"Contract","property":"id","values":["eu-1"],"node":"in"},{"part":{"type":"Contract","property":"margin","node":"is_null"},"node":"not"}],"node":"or"}],"node":"and"},"metrics":[{"measure":"count","type":"Contract","property":null,"fraction":0.5}],"groupings":[{"type":"Contract","property":"status","most":10000,"with_nulls":false,"node":"exact"}]}}],"warnings":[],"output":"Acme 2.0 19.75\n[''eu-2'', ''eu-1'']\n[''signed'', ''urgent'']\n2\n","parameters":{"contract":"eu-1","old":"30","new":"45"},"code":"@function\ndef reword(contract: Contract, old: str, new: str) -> list[OntologyEdit]:\n    \"\"\"Replace words in a contract''s file, once that is approved, after reads of several kinds.\"\"\"\n    objects, p = FoundryClient().ontology.objects, Contract.object_type\n    near = objects.Contract.where((p.region == \"EU\") & (p.id.in_([\"eu-1\"]) | ~p.margin.is_null()))\n    print(contract.supplier().name, near.count().compute(), near.sum(p.margin).compute())\n    print([each.id for each in near.order_by(p.margin.desc()).take(5)])\n    print([each.name for each in near.search_around_tags().iterate()])\n    print(len(near.group_by(p.status.exact()).count().compute().data))\n    return changed(contract, \"file\", documents.replace(contract.file, {old: new}))\n","diffs":[{"type":"Contract","key":"eu-1","property":"file","filename":"terms.docx","changes":[{"address":"paragraph 1","before":"Pay within 30 days.","after":"Pay within 45 days."}],"more_changes":0,"losses":[],"derived_from":null}]}');


--
-- Data for Name: ontofn_sessions; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ontofn_tables; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_tables VALUES ('sample', '{"type":"Sample","columns":{"id":{"property":"id","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"text":{"property":"text","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":true},"short_text":{"property":"short_text","family":"text","sql_type":"VARCHAR(8)","nullable":true},"whole":{"property":"whole","family":"integer","sql_type":"BIGINT","nullable":true},"small_whole":{"property":"small_whole","family":"integer","sql_type":"INTEGER","nullable":true},"fraction":{"property":"fraction","family":"float","sql_type":"DOUBLE PRECISION","nullable":true},"exact":{"property":"exact","family":"decimal","sql_type":"NUMERIC","nullable":true},"money":{"property":"money","family":"decimal(10, 2)","sql_type":"NUMERIC(10, 2)","nullable":true},"flag":{"property":"flag","family":"boolean","sql_type":"BOOLEAN","nullable":true},"day":{"property":"day","family":"date","sql_type":"DATE","nullable":true},"moment":{"property":"moment","family":"timestamp","sql_type":"TIMESTAMP WITH TIME ZONE","nullable":true},"uuid":{"property":"uuid","family":"uuid","sql_type":"UUID","nullable":true},"grade":{"property":"grade","family":"enum","sql_type":"VARCHAR","nullable":true},"side":{"property":"side","family":"enum","sql_type":"VARCHAR","nullable":true},"texts":{"property":"texts","family":"array of text","sql_type":"JSONB","nullable":true},"wholes":{"property":"wholes","family":"array of integer","sql_type":"JSONB","nullable":true},"fractions":{"property":"fractions","family":"array of float","sql_type":"JSONB","nullable":true},"exacts":{"property":"exacts","family":"array of decimal","sql_type":"JSONB","nullable":true},"flags":{"property":"flags","family":"array of boolean","sql_type":"JSONB","nullable":true},"days":{"property":"days","family":"array of date","sql_type":"JSONB","nullable":true},"moments":{"property":"moments","family":"array of timestamp","sql_type":"JSONB","nullable":true},"uuids":{"property":"uuids","family":"array of uuid","sql_type":"JSONB","nullable":true},"grades":{"property":"grades","family":"array of enum","sql_type":"JSONB","nullable":true},"parcels":{"property":"parcels","family":"array of struct","sql_type":"JSONB","nullable":true},"parcel":{"property":"parcel","family":"struct","sql_type":"JSONB","nullable":true},"size":{"property":"size","family":"struct","sql_type":"JSONB","nullable":true},"origin":{"property":"origin","family":"struct","sql_type":"JSONB","nullable":true},"media":{"property":"media","family":"media","sql_type":"TEXT","nullable":true},"attachment":{"property":"attachment","family":"media","sql_type":"TEXT","nullable":true}},"checks":[],"indexes":[],"keys":["primary key (id)"]}');
INSERT INTO public.ontofn_tables VALUES ('supplier', '{"type":"Supplier","columns":{"id":{"property":"id","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"name":{"property":"name","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"since":{"property":"since","family":"date","sql_type":"DATE","nullable":true},"credit":{"property":"credit","family":"decimal","sql_type":"NUMERIC","nullable":true}},"checks":[],"indexes":[],"keys":["primary key (id)","unique (name)"]}');
INSERT INTO public.ontofn_tables VALUES ('contract_tag', '{"type":null,"columns":{"contract_id":{"property":"contract_id","family":"","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"tag_id":{"property":"tag_id","family":"","sql_type":"BIGINT","nullable":false}},"checks":[],"indexes":["ix_contract_tag_tag_id"],"keys":["foreign key (contract_id) to contract, on delete no action","foreign key (tag_id) to tag, on delete no action","index (tag_id)","primary key (contract_id, tag_id)"]}');
INSERT INTO public.ontofn_tables VALUES ('contract', '{"type":"Contract","columns":{"id":{"property":"id","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"region":{"property":"region","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"status":{"property":"status","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false},"margin":{"property":"margin","family":"decimal","sql_type":"NUMERIC","nullable":true},"file":{"property":"file","family":"media","sql_type":"TEXT","nullable":true},"supplier_id":{"property":"supplier_id","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":true}},"checks":[],"indexes":["ix_contract_supplier_id"],"keys":["foreign key (supplier_id) to supplier, on delete set null","index (supplier_id)","primary key (id)"]}');
INSERT INTO public.ontofn_tables VALUES ('tag', '{"type":"Tag","columns":{"id":{"property":"id","family":"integer","sql_type":"BIGINT","nullable":false},"name":{"property":"name","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false}},"checks":[],"indexes":[],"keys":["primary key (id)"]}');
INSERT INTO public.ontofn_tables VALUES ('delivery', '{"type":"Delivery","columns":{"id":{"property":"id","family":"uuid","sql_type":"UUID","nullable":false},"crates":{"property":"crates","family":"integer","sql_type":"BIGINT","nullable":false},"contract_id":{"property":"contract_id","family":"text","sql_type":"VARCHAR COLLATE \"C\"","nullable":false}},"checks":["crates > 0"],"indexes":["ix_delivery_contract_id"],"keys":["foreign key (contract_id) to contract, on delete cascade","index (contract_id)","primary key (id)"]}');


--
-- Data for Name: ontofn_tokens; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ontofn_tokens VALUES ('eb2b30a0f16a076507687ae398081c9949de2f2f11cd4c501ba753ef4aa5e5c0', 'ccccff32', NULL, '2026-12-26 20:38:25.997397+09', NULL);
INSERT INTO public.ontofn_tokens VALUES ('14fb103ae3a565a2a5bd042e4681e3882bc370934cd9c7f62a59bbdb58b0c4a8', '6d5158aa', NULL, '2026-12-26 20:38:26.984893+09', NULL);
INSERT INTO public.ontofn_tokens VALUES ('52a0279246acfc37d586dd575173668e1f61a5705181fd18c05ae6dd304ccd01', '98dd5dae', 'clerk', '2026-12-26 20:38:33.740476+09', NULL);


--
-- Data for Name: ontofn_turns; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ontofn_uploads; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: sample; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sample VALUES ('full', 'Thé ''vert''
\ 🍵', '007', 9223372036854775807, -2147483648, 0.1, 12345678901234567890.10, 9.50, true, '2026-01-31', '2026-01-31 18:00:00.123456+09', '12345678-9abc-4def-8123-456789abcdef', 'FINE', 'left', '["a", "é"]', '[1, 9223372036854775807]', '[0.1, 2.0]', '["1.10"]', '[true, false]', '["2026-01-31"]', '["2026-01-31T09:00:00.123456Z"]', '["12345678-9abc-4def-8123-456789abcdef"]', '["coarse"]', '[{"sent": null, "label": "Box", "price": "2.50"}]', '{"sent": "2026-02-01", "label": "Box", "price": "2.50"}', '{"width": 3, "height": 1.5}', '{"grade": "coarse", "country": "Kenya"}', '{"sha256":"b00c6e4be222eebfcf5b147c533f5935dff18a6278532db23013c5a76d03e8a3","filename":"raw.bin","size_bytes":8,"media_type":"application/octet-stream"}', '{"sha256":"d265b9da9eeb6dc1f4a2e3bb031f67a22170f87a08f63325b5192394f7f04c3d","filename":"note.txt","size_bytes":6,"media_type":"text/plain"}');
INSERT INTO public.sample VALUES ('zero', '', NULL, 0, NULL, 0, 0, NULL, false, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.sample VALUES ('none', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);


--
-- Data for Name: supplier; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.supplier VALUES ('acme', 'Acme', '2020-05-01', NULL);
INSERT INTO public.supplier VALUES ('bolt', 'Bolt', NULL, 80.50);
INSERT INTO public.supplier VALUES ('cask', 'Cask', '2026-03-01', 1.10);


--
-- Data for Name: tag; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.tag VALUES (1, 'signed');
INSERT INTO public.tag VALUES (2, 'urgent');


--
-- Name: ontofn_actions_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.ontofn_actions_number_seq', 21, true);


--
-- Name: ontofn_turns_number_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.ontofn_turns_number_seq', 1, false);


--
-- Name: tag_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.tag_id_seq', 2, true);


--
-- Name: contract contract_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contract
    ADD CONSTRAINT contract_pkey PRIMARY KEY (id);


--
-- Name: contract_tag contract_tag_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contract_tag
    ADD CONSTRAINT contract_tag_pkey PRIMARY KEY (contract_id, tag_id);


--
-- Name: delivery delivery_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (id);


--
-- Name: ontofn_actions ontofn_actions_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_actions
    ADD CONSTRAINT ontofn_actions_id_key UNIQUE (id);


--
-- Name: ontofn_actions ontofn_actions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_actions
    ADD CONSTRAINT ontofn_actions_pkey PRIMARY KEY (number);


--
-- Name: ontofn_batch_items ontofn_batch_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_batch_items
    ADD CONSTRAINT ontofn_batch_items_pkey PRIMARY KEY (batch, "position");


--
-- Name: ontofn_batches ontofn_batches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_batches
    ADD CONSTRAINT ontofn_batches_pkey PRIMARY KEY (id);


--
-- Name: ontofn_blobs ontofn_blobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_blobs
    ADD CONSTRAINT ontofn_blobs_pkey PRIMARY KEY (sha256);


--
-- Name: ontofn_changes ontofn_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_changes
    ADD CONSTRAINT ontofn_changes_pkey PRIMARY KEY (action_number, "position");


--
-- Name: ontofn_format ontofn_format_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_format
    ADD CONSTRAINT ontofn_format_pkey PRIMARY KEY (version);


--
-- Name: ontofn_keys ontofn_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_keys
    ADD CONSTRAINT ontofn_keys_pkey PRIMARY KEY ("user", key);


--
-- Name: ontofn_loose_files ontofn_loose_files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_loose_files
    ADD CONSTRAINT ontofn_loose_files_pkey PRIMARY KEY (name);


--
-- Name: ontofn_proposals ontofn_proposals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_proposals
    ADD CONSTRAINT ontofn_proposals_pkey PRIMARY KEY (id);


--
-- Name: ontofn_sessions ontofn_sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_sessions
    ADD CONSTRAINT ontofn_sessions_pkey PRIMARY KEY (sha256);


--
-- Name: ontofn_tables ontofn_tables_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_tables
    ADD CONSTRAINT ontofn_tables_pkey PRIMARY KEY (name);


--
-- Name: ontofn_tokens ontofn_tokens_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_tokens
    ADD CONSTRAINT ontofn_tokens_id_key UNIQUE (id);


--
-- Name: ontofn_tokens ontofn_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_tokens
    ADD CONSTRAINT ontofn_tokens_pkey PRIMARY KEY (sha256);


--
-- Name: ontofn_turns ontofn_turns_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_turns
    ADD CONSTRAINT ontofn_turns_pkey PRIMARY KEY (number);


--
-- Name: ontofn_uploads ontofn_uploads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_uploads
    ADD CONSTRAINT ontofn_uploads_pkey PRIMARY KEY (id);


--
-- Name: sample sample_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sample
    ADD CONSTRAINT sample_pkey PRIMARY KEY (id);


--
-- Name: supplier supplier_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.supplier
    ADD CONSTRAINT supplier_name_key UNIQUE (name);


--
-- Name: supplier supplier_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.supplier
    ADD CONSTRAINT supplier_pkey PRIMARY KEY (id);


--
-- Name: tag tag_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tag
    ADD CONSTRAINT tag_pkey PRIMARY KEY (id);


--
-- Name: ix_contract_supplier_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_contract_supplier_id ON public.contract USING btree (supplier_id);


--
-- Name: ix_contract_tag_tag_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_contract_tag_tag_id ON public.contract_tag USING btree (tag_id);


--
-- Name: ix_delivery_contract_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ix_delivery_contract_id ON public.delivery USING btree (contract_id);


--
-- Name: ontofn_actions_by_action; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ontofn_actions_by_action ON public.ontofn_actions USING btree (action, number);


--
-- Name: ontofn_actions_by_user; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ontofn_actions_by_user ON public.ontofn_actions USING btree ("user", number);


--
-- Name: ontofn_batch_items_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ontofn_batch_items_by_id ON public.ontofn_batch_items USING btree (id);


--
-- Name: ontofn_changes_by_object; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ontofn_changes_by_object ON public.ontofn_changes USING btree (type, key, action_number);


--
-- Name: ontofn_proposals_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ontofn_proposals_by_status ON public.ontofn_proposals USING btree (status, submitted_at);


--
-- Name: contract contract_supplier_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contract
    ADD CONSTRAINT contract_supplier_id_fkey FOREIGN KEY (supplier_id) REFERENCES public.supplier(id) ON DELETE SET NULL;


--
-- Name: contract_tag contract_tag_contract_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contract_tag
    ADD CONSTRAINT contract_tag_contract_id_fkey FOREIGN KEY (contract_id) REFERENCES public.contract(id);


--
-- Name: contract_tag contract_tag_tag_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.contract_tag
    ADD CONSTRAINT contract_tag_tag_id_fkey FOREIGN KEY (tag_id) REFERENCES public.tag(id);


--
-- Name: delivery delivery_contract_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.delivery
    ADD CONSTRAINT delivery_contract_id_fkey FOREIGN KEY (contract_id) REFERENCES public.contract(id) ON DELETE CASCADE;


--
-- Name: ontofn_batch_items ontofn_batch_items_batch_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_batch_items
    ADD CONSTRAINT ontofn_batch_items_batch_fkey FOREIGN KEY (batch) REFERENCES public.ontofn_batches(id) ON DELETE CASCADE;


--
-- Name: ontofn_changes ontofn_changes_action_number_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_changes
    ADD CONSTRAINT ontofn_changes_action_number_fkey FOREIGN KEY (action_number) REFERENCES public.ontofn_actions(number);


--
-- Name: ontofn_sessions ontofn_sessions_token_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ontofn_sessions
    ADD CONSTRAINT ontofn_sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.ontofn_tokens(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


