// Package chatter makes up live-chat messages. A message follows from its number alone,
// so an answer can be checked without remembering what was written.
package chatter

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/parley/parley/internal/testenv"
)

// Users is how many people write.
const Users = 1000

// Mark opens every body and is followed by the message's number. It appears nowhere else in an answer.
const Mark = '#'

// No word needs escaping in JSON, so a body is the same bytes in every contender's answers.
var words = strings.Fields(`gg lol LUL Pog KEKW monkaS Kappa F o7 hype clutch nice what no way he she did it
	that was insane chat is this real again first time here hello from Brazil when does the next round start
	clip why would you go there unlucky so close let's goooo ??? !!! 666 哈哈哈哈 来了来了 太强了 前方高能 草 😂 🔥 ❤️`)

var phrases = sync.OnceValue(func() []string {
	random := rand.New(rand.NewPCG(1, 2))
	all := make([]string, 4093)
	for i := range all {
		// As in a real chat, most lines are a few words and some are a paragraph.
		line := make([]string, min(1+int(random.ExpFloat64()*7), 60))
		for j := range line {
			line[j] = words[random.IntN(len(words))]
		}
		all[i] = strings.Join(line, " ")
	}
	return all
})

var names = sync.OnceValue(func() []string {
	all := make([]string, Users)
	for user := range all {
		all[user] = Name(user)
	}
	return all
})

var tokens = sync.OnceValue(func() []string {
	all := make([]string, Users)
	for user := range all {
		all[user] = SignIn(user)
	}
	return all
})

// Phrase is the text of message n, without its number.
func Phrase(n int) string { return phrases()[n%len(phrases())] }

// Body is message n as it is written.
func Body(n int) string { return string(Mark) + strconv.Itoa(n) + " " + Phrase(n) }

// Token signs in the author of message n. Any Users consecutive messages have different authors.
func Token(n int) string { return tokens()[n%Users] }

// Time is when an imported message n was written: forty a second, as in a busy room.
func Time(n int) time.Time {
	return time.Date(2024, time.March, 1, 20, 0, 0, 0, time.UTC).Add(time.Duration(n) * 25 * time.Millisecond)
}

// SignIn makes a token for any user, also one beyond those who write.
func SignIn(user int) string {
	return testenv.Token(testenv.User{Subject: Subject(user), Name: Name(user)})
}

// Subject is the sub of a user's token.
func Subject(user int) string { return "viewer" + strconv.Itoa(user) }

// Name is a user's name.
func Name(user int) string { return "night_owl_" + strconv.Itoa(user) }

func subject(n int) string { return Subject(n % Users) }

func authorName(n int) string { return names()[n%Users] }
