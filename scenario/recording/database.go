package recording

import (
	"cmp"
	"database/sql"
	_ "embed"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// Format is the newest layout that this release reads, and the one that it writes.
const Format = 1

// applicationID marks an SQLite file as a recording: "OPFR".
const applicationID = 0x4f504652

//go:embed schema.sql
var schema string

// connect opens one connection to a file, with the options of an SQLite URI.
func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", uri.String()+"&_pragma=busy_timeout(500)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// store appends rows inside a transaction that stays open until commit. After its first error it does nothing.
type store struct {
	db      *sql.DB
	tx      *sql.Tx
	inserts map[string]*sql.Stmt // by table, for this transaction
	chunks  int64                // the latest chunk's ID
	err     error
}

// newStore lays out an empty file.
func newStore(path string) (*store, error) {
	db, err := connect(path, "mode=rw&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_pragma=wal_autocheckpoint(0)")
	if err != nil {
		return nil, err
	}
	s := &store{db: db}
	if s.begin() {
		_, s.err = s.tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", applicationID, Format, schema))
	}
	return s, nil
}

func (s *store) begin() bool {
	if s.err == nil && s.tx == nil {
		s.tx, s.err = s.db.Begin()
		s.inserts = map[string]*sql.Stmt{}
	}
	return s.err == nil
}

// add appends a row, with a value for each of the table's columns.
func (s *store) add(table string, values ...any) {
	if !s.begin() {
		return
	}
	insert := s.inserts[table]
	if insert == nil {
		if insert, s.err = s.tx.Prepare("INSERT INTO " + table + " VALUES (?" + strings.Repeat(",?", len(values)-1) + ")"); s.err != nil {
			return
		}
		s.inserts[table] = insert
	}
	_, s.err = insert.Exec(values...)
}

// commit makes the rows last, and moves them from SQLite's log into the file itself, which can then be copied alone.
func (s *store) commit() {
	if s.err != nil || s.tx == nil {
		return
	}
	s.err, s.tx = s.tx.Commit(), nil
	if s.err == nil {
		_, s.err = s.db.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	}
}

func (s *store) close() error {
	if s.tx != nil {
		_ = s.tx.Rollback() // a transaction is open only after a failure, which is the one to report
	}
	if s.err == nil {
		_, s.err = s.db.Exec("PRAGMA wal_checkpoint(FULL)")
		// Without a log, other tools can read the file where they cannot write. It stays as it is while a reader has it open.
		_, _ = s.db.Exec("PRAGMA journal_mode = delete")
	}
	return cmp.Or(s.err, s.db.Close())
}

// scan runs a query, and calls each after it has scanned a row into the columns.
func scan(db *sql.DB, query string, columns []any, each func(), args ...any) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		each()
	}
	return rows.Err()
}

// orNull stores a zero value as NULL, which is what analysts expect of "none".
func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}
