# Nine more languages, with the kinds of english.yaml. A language is added by adding its lists.
version: 1
settings:
  prefilter:
    words:
      es:
        common: >-
          el, la, los, las, un, una, de, del, en, y, que, es, con, por, para, lo, al, se, me, mi, muy, no, hay, está
        lead_in: y, por favor, puedes, podrías, dime, ahora
        courtesy: >-
          hola, buenas, buenos días, buenas tardes, buenas noches, gracias, muchas gracias, adiós, hasta luego,
          hasta pronto, hasta mañana, nos vemos, qué tal, cómo estás, cómo estás hoy, cómo te va, encantado, encantada,
          mucho gusto, lo siento, perdón, jaja, jajaja
        social: >-
          tú, tus, te, ti, contigo, usted, eres, estás, tienes, sientes, quieres, gracias, ^soy, ^estoy, ^creo que,
          ^eso es, ^eso fue, ^me parece, ^ojalá, ^feliz, ^qué bien, somos, ^eso, ^me encuentro, ^amo, ^qué bueno, ^eres,
          ^tengo ganas
        feeling: >-
          me gusta, me gustan, me encanta*, odio, te quiero, te amo, me siento, triste, aburrid*, cansad*, contento,
          contenta, enfadad*, enojad*, gracios*, reír, amor, amigos, abrazo, favorit*, opinas, opinión, piensas, crees,
          te llamas, te gusta*
        craft: >-
          chiste*, adivinanza*, poema*, un cuento, una historia, ensayo, párrafo*, sinónimo*, tradu*, ^imagina, ^supon*,
          ^finge, actúa como, ^redacta, reescribe, ^resuelve, demuestra, probabilidad, ecuación, se dice, dato curioso
        knowledge: >-
          explica*, ^describe, ^qué es, ^qué son, significa*, cómo funciona*, ^cómo se, ^cómo puedo, diferencia entre,
          diferencias entre, ventajas, beneficios, quién fue, quién inventó, quién escribió, consejo*, háblame de
        question: >-
          ^por qué, ^cuáles son, ^qué debo, ^qué pasa si, ^cuál es la mejor, ^cómo es, ^cómo afecta*, ^para qué sirve
        request: >-
          puedes, puede, podrías, podría, por favor, quiero que, necesito, sabes, sí, vale, has, terminaste, hiciste, ya
        action: >-
          envía*, manda*, busca*, muestra*, muéstra*, guarda*, ejecuta*, abre, abrir, cierra, ^lee, leer*, revisa*,
          borra*, elimina*, arregla*, añad*, agrega*, ^pon, ponme, poner, enciende, encender, apaga*, recuerda*,
          recuérda*, ^llama, reserva*, cancela*, reproduc*, ^sube, ^baja, activa*, desactiva*, ajusta*, dile, avisa*,
          escríbele
        software: >-
          archivo*, fichero*, carpeta*, código, proyecto, función, clase, prueba*, compila*, servidor*, servicio,
          error*, despliegue, contenedor*, base de datos, arquitectura, rama, dependencia*, versión, documento, página,
          autentica*, pago, pagos, flujo
        trouble: falla*, no funciona, por qué no, por qué hay, lento, lenta, roto, vacío
        live: >-
          clima, qué tiempo, el tiempo, llov*, llueve, lluvia, precio*, cuesta, noticias, tráfico, vuelo*, hotel*,
          cerca, llego, correo*, mensaje*, agenda, calendario, reunión, cita, alarma*, temporizador*, qué hora, saldo,
          ganó, nieve, neva*, viento, nublado, soleado, humedad, grados, pronóstico, partido, tren, autobús,
          restaurante*, recordatorio*, pedido, factura
        time: >-
          hoy, mañana, ayer, ahora, anoche, esta noche, actual*, últim*, próxim*, semana, minutos, lunes, martes,
          miércoles, jueves, viernes, sábado, domingo
        household: >-
          luz, luces, lámpara*, temperatura, volumen, puerta*, ventana*, persiana*, cocina, salón, dormitorio, casa,
          lista, canción, batería, sensor*, encendid*, abiert*, cerrad*, estado
        pointing: este, esto, estos, ese, aquí
        own: mi, mis, nuestr*, tengo que
      pt:
        common: >-
          o, a, os, as, um, uma, de, do, da, em, no, na, e, que, com, por, para, pra, eu, me, não, muito, está, como
        lead_in: e, por favor, pode, agora, me diga
        courtesy: >-
          olá, oi, bom dia, boa tarde, boa noite, obrigado, obrigada, muito obrigado, muito obrigada, valeu, tchau,
          adeus, até logo, até mais, até amanhã, tudo bem, tudo bom, como vai, como você está, prazer, desculpa,
          desculpe, kkk
        social: >-
          você, vc, te, contigo, teu, tua, seu, sua, és, obrigad*, ^sou, ^eu sou, ^estou, ^eu estou, ^tô, ^acho que,
          ^feliz, ^que legal, ^eu acho, ^isso é, ^isso foi, ^eu não gosto, somos
        feeling: >-
          gosto de, gostei, adoro, odeio, te amo, me sinto, sentindo, triste, entediad*, cansad*, sozinh*, saudade*,
          engraçad*, rir, amor, amigos, abraço, favorit*, preferid*, opinião, você acha, você gosta, seu nome, sinto,
          feliz, amo, chatead*, raiva
        craft: >-
          piada*, charada*, poema*, um conto, uma história, redação, parágrafo*, sinônimo*, tradu*, ^imagine, ^suponha,
          ^finja, aja como, reescreva, ^resolva, probabilidade, equação, se diz, curiosidade
        knowledge: >-
          expli*, ^descreva, o que é, o que são, significa*, como funciona*, ^como se, ^como posso, ^como fazer,
          diferença entre, diferenças entre, vantagens, benefícios, quem foi, quem inventou, dica, dicas, conselho*
        question: ^por que, ^quais são, ^o que devo, ^o que acontece
        request: pode, poderia, consegue, por favor, quero que, preciso, sabe, sim, já
        action: >-
          envi*, manda*, mande, busca*, busque, pesquis*, procur*, mostr*, salva*, salve, execut*, ^roda, ^rode, abre,
          abra, abrir, fech*, leia, verifi*, apag*, corrig*, corrij*, adicion*, liga, ligar, ligue, deslig*, acend*,
          lembr*, ^toca, ^toque, coloc*, coloque, ^marca, ^marque, cancel*, aument*, diminu*, avis*, diga a, diz pra,
          diga para
        software: >-
          arquivo*, ficheiro*, pasta, código, projeto, função, classe, teste*, servidor*, serviço, erro*,
          banco de dados, base de dados, arquitetura, dependência*, versão, documento, página, autentica*, pagamento*,
          fluxo
        trouble: falha*, não funciona, por que não, quebr*, lento, lenta, vazio, travando
        live: >-
          clima, o tempo, previsão, chov*, chuva, preço*, custa, cotação, notícias, trânsito, voo*, hotel, perto,
          mensage*, agenda, calendário, reunião, alarme*, temporizador*, que horas, saldo, ganhou, neve, vento, nublado,
          umidade, graus, jogo, trem, ônibus, restaurante*, lembrete*, pedido, fatura
        time: hoje, amanhã, ontem, agora, atual*, últim*, próxim*, semana, minutos, feira, sábado, domingo
        household: >-
          luz, luzes, lâmpada*, temperatura, volume, porta, portas, janela*, persiana*, cozinha, sala, quarto, casa,
          lista, bateria, sensor*, ligad*, abert*, estado
        pointing: este, esse, essa, isto, isso, deste, desse, neste, nesse, nessa, aqui
        own: meu, meus, minha, minhas, noss*
      fr:
        common: >-
          le, la, les, l, un, une, de, d, des, du, et, est, que, qu, je, j, il, en, dans, pour, pas, à, au, sur, ce, c,
          moi
        lead_in: et, puis, peux-tu, pouvez-vous, tu peux, dis-moi
        courtesy: >-
          bonjour, bonsoir, salut, coucou, merci, merci beaucoup, merci bien, au revoir, à bientôt, à demain, à plus,
          bonne nuit, bonne journée, bonne soirée, ça va, comment ça va, comment vas-tu, comment allez-vous, enchanté,
          enchantée, désolé, désolée, pardon, bravo, mdr
        social: >-
          tu, toi, te, t'es, t'as, ton, ta, tes, vous, votre, merci, ^je suis, ^je pense, ^je crois, ^je trouve,
          ^c'est très, ^c'était, ^joyeux, t, ^j'ai envie, ^je me, ^on est, ^bonne
        feeling: >-
          j'aime, j'adore, déteste, je t'aime, me sens, m'ennuie, triste, heureu*, fatigué*, drôle, rire, amour*, amis,
          câlin, préféré*, ton avis, opinion, penses-tu, tu penses, aimes-tu, tu aimes, t'appelles
        craft: >-
          blague*, devinette*, poème*, une histoire, un conte, dissertation, paragraphe*, phrase, synonyme*, tradui*,
          ^imagine*, ^suppos*, incarne*, le rôle, ^rédige*, reformul*, accrocheu*, ^résou*, démontre*, probabilité,
          équation*, dit-on, ^écrivez un*, courte histoire
        knowledge: >-
          expliqu*, ^décri*, ^discute*, qu'est-ce que l*, qu'est-ce qu'un*, c'est quoi, signifie, veut dire,
          comment fonctionne*, ^comment faire, ^comment peut-on, ^pourquoi les, différence entre, différences entre,
          avantages, qui était, qui a inventé, qui a écrit, conseils, astuce*, parle-moi de, comment apprendre,
          influence*, principes
        question: ^pourquoi, ^comment, ^quels sont, ^quelles sont, ^que faire
        request: >-
          peux, pouvez, pourrais, pourriez, plaît, stp, svp, je veux, voudrais, besoin, sais-tu, oui, d'accord, as fini,
          as-tu fini, déjà
        action: >-
          envoi*, envoy*, cherche*, recherche, montre*, affiche*, enregistre*, lance*, relance*, exécute*, ouvr*,
          ferme*, vérifie*, supprime*, corrige*, ajoute*, allume*, étein*, rappelle*, ^appelle, ^mets, mettre, ^joue,
          réserve*, annule*, baisse*, augmente*, ^règle, régler, active*, désactive*, arrête*, dis à, dis-lui, préviens
        software: >-
          fichier*, dossier*, code, projet, dépôt, fonction, classe, serveur*, service, erreur*, déploiement,
          conteneur*, base de données, architecture, branche, dépendance*, version, document, page, site, migration*,
          authentifi*, paiement*
        trouble: échou*, plante, marche pas, fonctionne pas, démarre pas, pourquoi y a, lent, lente, cassé*, vide
        live: >-
          météo, quel temps, pleu*, pluie, prix, coûte, le cours, actualités, trafic, vol, vols, hôtel*, près, proche,
          aller à, mail*, message*, agenda, calendrier, réunion*, rendez-vous, alarme*, réveil, minuteur*, heure, solde,
          gagné, neige*, vent, nuag*, humidité, degrés, parapluie, dehors, match, train, bus, restaurant*, rappel,
          rappels, commande, facture
        time: >-
          aujourd'hui, demain, hier, maintenant, ce soir, actuel*, derni*, prochain*, semaine, minutes, lundi, mardi,
          mercredi, jeudi, vendredi, samedi, dimanche
        household: >-
          lumière*, lampe*, température, chauffage, volume, porte, portes, fenêtre*, volet*, cuisine, salon, chambre,
          maison, garage, liste, chanson, batterie, capteur*, ouvert*, état
        pointing: cet, cette, ces, ceci, ici, explique ce, fait ce, dans ce, de ce, moi ce
        own: mon, ma, mes, notre, nos, ai-je
      it:
        common: >-
          il, lo, la, l, i, gli, le, un, una, di, del, della, e, che, per, con, non, mi, in, a, da, ho, cosa, come, qual
        lead_in: e, poi, per favore, puoi, dimmi
        courtesy: >-
          ciao, salve, buongiorno, buon giorno, buonasera, buonanotte, buona notte, buona giornata, grazie,
          grazie mille, arrivederci, a presto, a dopo, a domani, come stai, come sta, come va, piacere, scusa,
          mi dispiace, bravo
        social: >-
          tu, ti, te, tuo, tua, tuoi, tue, ^sei, chi sei, stai, hai, vuoi, grazie, ^sono, ^penso, ^credo, ^che bello,
          ^buon, siamo, ^mi sto, ^amo, ^non sono, ^ho voglia
        feeling: >-
          mi piace, mi piacciono, adoro, odio, ti amo, voglio bene, mi sento, triste, felice, stanc*, annoi*,
          arrabbiat*, divertente, ridere, amore, amici, abbraccio, preferit*, opinione, ne pensi, secondo te, ti piac*,
          ti chiami
        craft: >-
          barzellett*, battuta, indovinell*, poesia, una storia, un racconto, favola, saggio, paragraf*, sinonim*,
          tradu*, ^immagina, ^supponi*, ^fingi, fai finta, riscrivi, ^risolvi, dimostra, probabilità, equazion*, si dice
        knowledge: >-
          spiega*, ^descrivi, cos'è, cosa sono, significa*, vuol dire, come funziona*, ^come si, ^come posso,
          differenza tra, differenze tra, vantaggi, benefici, chi era, chi ha inventato, chi ha scritto, consiglio,
          consigli, parlami d*
        question: ^perché, ^quali sono, ^cosa devo, ^cosa succede se
        request: puoi, può, potresti, riesci, per favore, voglio che, vorrei, bisogno, sai, ok, finito, già
        action: >-
          invia*, manda*, cerca*, trova, trovami, mostra*, salva*, esegui, avvia*, apri*, chiudi, legg*, controlla*,
          elimina*, cancella*, correggi, aggiung*, imposta*, accend*, spegn*, ricorda*, ^chiama, ^metti, riproduci,
          prenota*, annulla*, alza, abbassa, attiva*, disattiva*, di' a, avvisa*
        software: >-
          cartell*, codice, progetto, funzione, classe, servizio, error*, database, architettura, dipendenz*, versione,
          documento, pagina, sito, autentica*, pagament*
        trouble: fallisc*, non funziona, perché non, perché ci sono, lento, lenta, rott*, vuot*
        live: >-
          meteo, che tempo, il tempo, prevision*, piov*, pioggia, nevic*, ombrello, fuori, prezz*, costa, notizie,
          traffico, volo, voli, ristorant*, vicino, mail, messagg*, agenda, calendario, riunion*, appuntament*, svegli*,
          promemoria, timer, che ore, saldo, vinto, neve, vento, nuvol*, sole, umid*, gradi, temporal*, nebbia, clima,
          partita, treno, treni, autobus, ordine, fattura, farà, soleggiat*, sereno, tempest*, grandin*, allarm*,
          weekend
        time: >-
          oggi, domani, ieri, adesso, ora, stasera, attual*, ultim*, prossim*, settimana, stamattina, stanotte,
          pomeriggio, minuti, lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica
        household: >-
          luce, luci, lampad*, temperatura, caldo, freddo, volume, porta, finestr*, cucina, soggiorno, camera, casa,
          lista, canzone
        pointing: questo, questa, questi, queste, quest, qui
        own: mio, mia, miei, mie, nostr*
      de:
        common: >-
          der, die, das, den, dem, ein, eine, einen, und, ist, sind, ich, es, in, im, zu, mit, von, für, nicht, mir,
          was, wie, auf, sag mir, schreib mir, schreib ein, schreib eine
        lead_in: und, dann, bitte, jetzt, sag mir
        courtesy: >-
          hallo, servus, moin, guten morgen, guten tag, guten abend, gute nacht, danke, danke schön, dankeschön,
          danke dir, vielen dank, tschüss, auf wiedersehen, bis bald, bis später, bis morgen, wie geht's, wie gehts,
          wie geht es dir, wie geht es ihnen, freut mich, tut mir leid, entschuldigung, gut gemacht
        social: >-
          du, dich, dir, dein*, danke, ^ich bin, ^ich finde, ^ich glaube, ^ich denke, ^das ist, ^das war, ^wir sind,
          ^frohe*
        feeling: >-
          ich mag, ich liebe, ich hasse, fühle mich, traurig, glücklich, müde, einsam, langweil*, wütend, lustig,
          witzig, lachen, freunde, heiraten, lieblings*, meinung, hältst du, denkst du, glaubst du, magst du, heißt du,
          genial, dumm, angst, freue mich
        craft: >-
          witz, witze, rätsel, gedicht*, eine geschichte, kurzgeschichte, märchen, aufsatz, absatz, synonym*, übersetz*,
          stell dir vor, stellen sie sich vor, ^angenommen, tu so, die rolle, ^verfasse*, formulier*, ^löse, beweise*,
          wahrscheinlichkeit, gleichung*, sagt man
        knowledge: >-
          erklär*, erläuter*, ^beschreib*, ^diskutier*, was ist ein, was ist eine, bedeutet, wie funktionier*,
          wie kann man, ^wie kann ich, wie entsteh*, unterschied*, vorteile, nachteile, wer war, erfunden, tipps,
          ratschl*, ^erzähl*, was sind einige, beeinfluss*, methoden, prinzip*
        question: ^warum, ^wieso, ^weshalb, ^was sind, ^was passiert wenn
        request: >-
          kannst, können sie, könntest, würdest, bitte, brauche, möchte, weißt du, hast du schon, ja, ok, schon, fertig,
          hast du die, hast du den, hast du das
        action: >-
          send*, schick*, such*, ^finde, zeig*, ^spiel*, abspielen, speicher*, start*, öffne*, schließ*, ^lies, prüf*,
          überprüf*, lösch*, beheb*, *schalte, *schalten, erinner*, ^ruf*, ^füge, hinzu*, buche*, reservier*, ^weck*,
          ^mach, ^sag, ^schreib, bestell*
        software: >-
          *datei*, ordner*, code, projekt*, funktion, klasse, dienst, *fehler*, datenbank*, architektur, konfig*,
          abhängigkeit*, version*, dokument*, seite, import, export, anmeldung, authentifi*, zahlung*
        trouble: fehl*, funktioniert nicht, nicht$, warum gibt es, kaputt, langsam, leer, stürzt
        live: >-
          wetter*, regne*, regen*, schnei*, sonnig, draußen, grad, preis*, kostet, *kurs, nachricht*, verkehr, stau,
          flug, flüge, hotel*, nähe, komme ich, mail*, kalender*, termin*, besprechung*, wecker*, alarm*, timer, uhr,
          wie spät, konto*, gewonnen, schnee*, wind*, sturm*, gewitter*, bewölkt, nebel*, sonne, *feuchtigkeit,
          *vorhersage*, *schirm, zug, bus, restaurant*, rechnung, heiß$, kühl, frost, hagel*, wolk*, unwetter*
        time: >-
          heute, morgen, gestern, jetzt, gerade, aktuell*, neueste*, letzte*, nächste*, woche*, übermorgen, minuten,
          montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag
        household: >-
          licht*, lampe*, temperatur*, heizung, warm, kalt, lautstärke, tür, fenster, küche, *zimmer, *liste, lied
        pointing: dies*, hier
        own: mein, meine, meinem, meinen, meiner, unser*, habe ich
      tr:
        common: bir, ve, bu, ne, için, ile, mi, mu, çok, ben, bana, var, yok, nasıl, misin, musun, da, de, kadar
        courtesy: >-
          merhaba, merhabalar, selam, selamlar, günaydın, iyi günler, iyi akşamlar, iyi geceler, iyi misin, iyiyim,
          teşekkürler, teşekkür ederim, çok teşekkür*, sağ ol, sağol, görüşürüz, hoşça kal, nasılsın, nasılsınız,
          bugün nasılsın, naber, ne haber, nasıl gidiyor, memnun oldum, özür dilerim, rica ederim
        social: sen, senin, seni, sana, seninle, sence, siz, ^ben, bence, *sın$, *sun$, *sınız$, teşekkür*
        feeling: >-
          seviyorum, severim, sever misin, nefret, üzgün*, mutlu*, yorgun*, yalnızım, sıkıldım, sıkılıyor*, hissed*,
          komik, aşk, en sevdiğin, düşünüyorsun, kimsin, adın ne, yaşındasın
        craft: >-
          fıkra*, şaka*, espri*, bilmece*, şiir*, hikaye*, masal*, paragraf*, cümle*, çevir, hayal et, varsay*,
          olasılı*, denklem*
        knowledge: >-
          açıkla*, anlat*, ne demek*, anlama gel*, nasıl çalışır, nasıl yapılır, nasıl oluş*, arasındaki fark*,
          avantaj*, faydalar*, kimdir, tavsiye*, ipuç*
        question: neden, niçin, niye, nelerdir, nedir
        request: >-
          lütfen, *abilir misin*, *ebilir misin*, *r misin*, *r musun*, istiyorum, lazım, evet, tamam, *din mi, *dun mu,
          *tin mi
        action: >-
          gönder*, ara, arar, bul, bulur, göster*, kaydet*, çalıştır*, aç, açar, oku, okur, kontrol*, sil, siler,
          düzelt*, ekle*, kur, kurar, kapat*, hatırla*, ayarla*, iptal, çal, çalar, ertele*, uyandır*, söyle, haber ver,
          yaz$, değiştir*, başlat*, durdur*
        software: >-
          dosya*, klasör*, kod*, proje*, depo*, fonksiyon*, sınıf*, test*, derleme*, sunucu*, servis*, hata*,
          veritaban*, mimari*, sürüm*, belge*, ödeme*, giriş
        trouble: başarısız, *mıyor, *muyor, yavaş, bozuk, çöktü, çöküyor
        live: >-
          hava*, yağmur*, yağ*, kar, şemsiye*, sıcak*, soğuk*, derece*, tahmin*, fiyat*, dolar*, kuru, borsa*,
          haberler*, trafik*, uçuş*, otel*, yakın*, posta*, mesaj*, takvim*, toplantı*, randevu*, alarm*, saat*, durum*,
          bakiye*, nem, rüzgar*, fırtına*, güneş*, bulut*, sis, maç*, tren*, otobüs*, restoran*, sipariş*, fatura*,
          ılık, serin*, iklim*, yağış*, kar yağ*, dışarı*, uyarı*, anımsat*
        time: >-
          bugün*, yarın*, dün, şimdi*, şu an*, güncel*, son, akşam, sabah*, hafta*, gece, öğle*, dakika*, pazartesi*,
          salı, çarşamba*, perşembe*, cuma*
        household: ışık*, ışığ*, lamba*, klima*, kapı*, pencere*, mutfa*, salon*, liste*, şarkı*
        pointing: bu, bunu, şu, şunu, burada*
        own: benim, bizim
      ru:
        common: и, в, на, не, что, как, я, с, у, о, по, для, мне, это, скажи мне, скажи что-нибудь
        lead_in: и, а, пожалуйста, скажи
        courtesy: >-
          привет, здравствуй, здравствуйте, доброе утро, добрый день, добрый вечер, спокойной ночи, спасибо,
          большое спасибо, спасибо большое, благодарю, пока, до свидания, как дела, как ты, как поживаешь, извини,
          извините, молодец
        social: ты, тебя, тебе, тобой, твой, твоя, твоё, твое, твои, спасибо, ^я думаю, ^я считаю, ^мне кажется
        feeling: >-
          люблю, любишь, нравится, ненавижу, чувству*, грустно, скучно, одиноко, устал*, смешно*, любим*, думаешь,
          мнение, тебя зовут
        craft: >-
          анекдот*, шутк*, пошути, загадк*, стих*, сказк*, рассказ, эссе, абзац*, синоним*, сочини*, придума*,
          переведи*, перефразир*, представь*, вообрази*, предположим, допустим, роль, докажи*, ^реши, ^решите,
          вероятност*, уравнени*, ведите себя как, притворись, заголов*
        knowledge: >-
          объясни*, опиши*, обсуди*, что такое, что значит, означает, как работа*, как устроен*, разница, отлича*,
          различи*, преимуществ*, кто такой, кто такая, кто был, кто написал, совет*, расскажи о, расскажи про,
          как научиться, как правильно, влия*, принцип*, методы
        question: ^почему, ^зачем, ^каковы, ^как можно, ^что будет если, ^что делать
        request: можешь, можете, мог бы, пожалуйста, нужно, надо, хочу, знаешь, да, давай, уже, закончил*, сделал*
        action: >-
          отправ*, найди*, найти, поищи*, покажи*, сохрани*, запус*, откр*, закр*, прочитай*, провер*, удали*, исправ*,
          добав*, включ*, выключ*, напомни*, запомни*, постав*, установи*, позвони*, закажи*, отмени*, разбуди*,
          передай*, сообщи, ^скажи, ^напиши ему, ^напиши ей
        software: >-
          файл*, папк*, код, кода, коде, проект*, репозитор*, функци*, класс, модул*, скрипт*, тест*, сборк*, сервер*,
          сервис*, ошибк*, деплой*, контейнер*, баз*, архитектур*, конфиг*, лог, логи, логах, ветк*, коммит*, верси*,
          сайт*, авториз*, аутентиф*, платеж*, импорт*
        trouble: пада*, упал*, не работа*, почему не, слома*, тормоз*, завис, медленно
        live: >-
          погод*, прогноз*, дожд*, улице, цена, цены, стоит, курс, новост*, пробк*, рейс*, отел*, рядом, ближайш*,
          доехать, почт*, сообщени*, календар*, встреч*, будильник*, таймер*, который час, сколько времени, баланс*,
          снег*, ветер, влажност*, градус*, матч*, поезд, автобус*, ресторан*, заказ*
        time: сегодня*, завтра, вчера*, сейчас, текущ*, последн*, следующ*, недел*, минут*, утром, вечером, выходны*
        household: >-
          свет, ламп*, температур*, громкост*, двер*, окн*, кухн*, спальн*, гостин*, дома, списо*, песн*, датчик*
        pointing: этот, эта, эту, эти, этом, этой, этого, здесь, тут
        own: мой, моя, моё, мое, мои*, мою, моей, наш*, у меня, у нас
      zh:
        common: 的, 了, 是, 我, 吗, 在, 有, 和, 个, 么, 不, 请, 这, 一, 告诉我
        courtesy: >-
          你好, 您好, 你好吗, 嗨, 哈喽, 早上好, 早安, 下午好, 晚上好, 晚安, 谢谢, 謝謝, 谢谢你, 多谢, 非常感谢,
          再见, 再見, 拜拜, 最近怎么样, 很高兴认识你, 对不起, 抱歉, 辛苦了, 哈哈, 啊$, 呀$, 啦$
        social: >-
          你, 您, 谢谢, ^我是, ^我很, ^我好, ^我太, ^我真, ^我有点, 我觉得, 我感觉, 我希望, ^真, ^太, 我感到,
          ^我不想, ^我想你, 我俩, 咱们
        feeling: >-
          喜欢, 爱你, 讨厌, 开心, 高兴, 快乐, 难过, 伤心, 孤独, 寂寞, 无聊, 好累, 生气, 心情, 好笑, 有趣, 聊聊,
          聊天, 你觉得, 你认为, 怎么看, 你叫, 你是谁
        craft: >-
          笑话, 谜语, 首诗, 故事, 小说, 作文, 写一篇, 写一段, 段落, 句子, 成语, 翻译, 润色, 改写, 语法, 想象,
          假设, 假如, 扮演, 假装, 证明, 概率, 方程, 整数, 三角形, 推理, 算法, 草拟, 撰写, 标题, 编写一个, 二叉树
        knowledge: >-
          解释, 解釋, 描述, 阐述, 讨论, 科普, 什么是, 什麼是, 什么意思, 原理, 区别, 优缺点, 好处, 影响, 意义, 概念,
          技巧, 方法, 怎么办, 如何才能, 怎样才能, 什么建议, 些建议
        question: 为什么, 為什麼, 为何, ^如何, ^怎样, 是什么, 有哪些, 是如何
        request: >-
          帮, 请, 给我, 把, 你能, 你可以, 能不能, 麻烦, 我要, 需要, 知道, 好的, 继续, 完了, 好了吗
        action: >-
          发送, 发给, 发到, 搜, 查询, 查一, 查看, 查找, 查查, 帮我查, 帮我找, 检查, 看看, 保存, 运行, 执行, 打开,
          关闭, 关掉, 删除, 修复, 添加, 设置, 提醒, 记住, 记得, 播放, 部署, 提交, 安装, 下载, 导出, 预订, 取消,
          导航, 打电话, 叫醒, 告诉, 通知, 来一首, 放一首, 回复
        software: >-
          文件, 文档, 目录, 代码, 项目, 仓库, 函数, 模块, 脚本, 测试, 构建, 编译, 服务, 日志, 接口, 配置, 架构,
          容器, 内存, 磁盘, 数据库, 网站, 分支, 依赖, 版本, 缓存, 工单, 登录, 认证, 支付
        trouble: 报错, 错误, 失败, 崩溃, 超时, 不了, 这么慢, 为什么有
        live: >-
          天气, 下雨, 下雪, 气温, 预报, 伞, 价格, 多少钱, 股, 汇率, 新闻, 路况, 航班, 机票, 酒店, 附近, 怎么走,
          邮件, 消息, 日程, 日历, 会议, 闹钟, 几点, 快递, 订单, 余额, 雨, 雪, 晴, 多云, 刮风, 湿度, 雾,
          空气质量, 几度, 多少度, 比赛, 火车, 高铁, 餐厅, 闹铃, 气候, 暖和, 凉, 风暴, 大风, 阳光, 太阳, 冰雹,
          外面, 户外, 预测
        time: >-
          今天, 今晚, 今年, 明天, 昨天, 现在, 当前, 目前, 最新, 最近, 本周, 这周, 下周, 上周, 周末, 后天, 早上,
          上午, 下午, 星期, 点钟, 分钟
        household: 灯, 空调, 温度, 音量, 门, 窗, 客厅, 卧室, 厨房, 清单, 冷, 热, 歌
        pointing: 这个, 這個, 那个, 这段, 这些, 这里, 这份, 上面
        own: 我的, 我们
      ja:
        common: の, は, を, に, が, で, と, て, か, す, い, な, る, た
        courtesy: >-
          こんにちは, こんばんは, おはよう, おやすみ, おやすみなさい, どうも, ありがとう, ございます, ございました, さようなら,
          またね, はじめまして, 元気, お元気ですか, 元気ですか, お疲れ様, お疲れさま, ごめん, ごめんなさい, やあ
        social: >-
          あなた, 君, きみ, ありがとう, ^私は, ^僕は, だよ$, だね$, よね$, ですね$, ですよ$, なあ$, と思う$,
          と思います$
        feeling: >-
          好き, 嫌い, 愛して, 寂し, 悲し, 嬉し, 楽し, 疲れた, 眠い, 退屈, 暇, 幸せ, 気分, 面白, 友達, 結婚,
          どう思, お名前, 何歳, 趣味, すばらし, 素晴らし, すごい, 最高だ, かわいい, 怖い, 調子
        craft: >-
          冗談, ジョーク, なぞなぞ, 詩, 俳句, 物語, 小説, 作文, エッセイ, 段落, 文法, 敬語, 翻訳, 添削, 言い換え,
          想像して, なりきっ, 演じ, 仮定, だとしたら, 証明, 確率, 方程式, 整数, 三角形, アルゴリズム
        knowledge: >-
          説明して, 解説, 述べ, 論じ, とは何, とは$, って何, 仕組み, 違い, 意味, 利点, メリット, 影響, 原理, 概念,
          コツ, 方法, アドバイス, どうすれば
        question: なぜ, どうして, なんで, どのように, 何ですか
        request: ください, お願い, くれる, くれます, もらえ, ほしい, 欲しい, して$, はい, 続け
        action: >-
          送, 検索, 調べ, 探し, 保存, 実行, 開い, 開け, 閉め, 確認, 削除, 修正, 直して, 追加, 設定し, セット,
          再生, つけて, 消し, 止め, かけて, 予約, キャンセル, 見せ, 表示, 覚えて, 起こして, 流して, 伝えて, 知らせて,
          解除, スヌーズ, 思い出させ
        software: >-
          ファイル, フォルダ, コード, プロジェクト, リポジトリ, 関数, クラス, モジュール, スクリプト, テスト, ビルド,
          サーバ, ログ, エラー, デプロイ, コンテナ, データベース, 本番, サイト, アーキテクチャ, ブランチ, コミット, 設定,
          依存, バージョン, 認証, 決済, 実装
        trouble: 失敗, 動かない, 落ち, 遅い, 壊れ, できない
        live: >-
          天気, 雨, 雪, 晴れ, 曇, 傘, 気温, 予報, 価格, 値段, いくら, 株, 為替, ニュース, 渋滞, 電車, ホテル,
          近く, メール, 予定, 会議, アラーム, 目覚まし, タイマー, リマイン, 何時, 残高, 風が, 湿度, 嵐, 霧, 天候,
          何度, 行き方, 試合, レストラン, 注文, 通知, 降り, 降る, 暖か, 涼し, 蒸し, 気候, 気象, 台風, 雷, 予測,
          外は, 日の出, 日没
        time: >-
          今日, 今夜, 今週, 明日, 昨日, 現在, 最新, 最近, 来週, 先週, 週末, 曜日, 今の, 今は, 今朝, 今晩, 今月,
          午前, 午後, 時に
        household: >-
          電気, 照明, エアコン, 温度, 音量, ドア, 窓, リビング, 寝室, リスト, 暑, 寒, 曲
        pointing: この, これ, ここ, その
        own: 私の, 僕の, うちの
      other:
        # Frequent words of languages without lists, which could pass for one of the above.
        foreign: >-
          het, een, ik, niet, van, voor, kun, kan, hoe, wat, och, att, är, jag, vad, og, jeg, ikke, hva, hvad, til, det,
          på, czy, jest, nie, się, jak, proszę, și, să, îmi, poți, yang, apakah, anda, saya, dengan, untuk, bisa, không,
          của, tôi, bạn, koliko, kako, molim, és, egy, hogy, що, мені, будь ласка, ще, това, може ли
